package dev.longbow.rules.plan;

import dev.longbow.rules.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.reflect.ClassTag;

/** Joins partitions without a shuffle. */
public final class LongbowCoalesceExec extends LongbowExec {
  private final int partitions;

  public LongbowCoalesceExec(int partitions, SparkPlan child, Shape shape) {
    super(List.of(partitions), List.of(child), shape);
    this.partitions = partitions;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    RDD<ColumnarBatch> input = child(0).executeColumnar();
    if (partitions == 1 && input.getNumPartitions() == 0) {
      // A single partition was promised, and a global aggregate counts on it.
      return sparkContext()
          .parallelize(Scala.<ColumnarBatch>seq(List.of()), 1, ClassTag.apply(ColumnarBatch.class));
    }
    return input.getNumPartitions() == 1
        ? input
        : input.coalesce(partitions, false, Option.empty(), null);
  }
}
