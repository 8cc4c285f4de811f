package dev.longbow.rules.plan;

import dev.longbow.rules.Scala;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.reflect.ClassTag;

/**
 * Stands where Spark would add a broadcast exchange, so that it adds none. It leaves the plan with
 * the join above it; should that join stay Spark's after all, it broadcasts.
 */
public final class LongbowLocalBuildExec extends LongbowExec {
  private final BroadcastMode mode;

  public LongbowLocalBuildExec(BroadcastMode mode, SparkPlan child, Shape shape) {
    super(List.of(mode), List.of(child), shape);
    this.mode = mode;
  }

  @Override
  public boolean supportsColumnar() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> Broadcast<T> doExecuteBroadcast() {
    return sparkContext()
        .broadcast((T) mode.transform(child(0).executeCollect()), ClassTag.apply(Object.class));
  }

  @Override
  public SparkPlan doCanonicalize() {
    SparkPlan child = child(0).canonicalized();
    return new LongbowLocalBuildExec(mode.canonicalized(), child, Shape.of(child));
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(List.of()).iterator();
  }
}
