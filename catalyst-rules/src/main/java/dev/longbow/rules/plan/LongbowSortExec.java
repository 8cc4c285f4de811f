package dev.longbow.rules.plan;

import dev.longbow.core.operator.SortStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.vector.SortKey;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Sorts each partition. */
public final class LongbowSortExec extends PipelinedExec {
  private final Seq<SortOrder> order;

  public LongbowSortExec(Seq<SortOrder> order, SparkPlan child, Shape shape) {
    super(List.of(order), List.of(child), shape);
    this.order = order;
  }

  @Override
  public List<Step> steps(boolean running) {
    Columns columns = new Columns(input());
    List<SortKey> keys = columns.addOrder(Scala.list(order), translator(running));
    return columns.around(new SortStep(columns.types(), keys));
  }

  @Override
  boolean canSpill() {
    return true;
  }
}
