package dev.longbow.rules.plan;

import dev.longbow.rules.Scala;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** Estimates from what adaptive execution has measured of a shuffle. */
final class ShuffledRows {
  private ShuffledRows() {}

  /** About how many rows each task gets from a node; empty unless it reads a finished shuffle. */
  static long[] byTask(SparkPlan source) {
    SparkPlan below = source instanceof AQEShuffleReadExec read ? read.child() : source;
    if (!(below instanceof ShuffleQueryStageExec stage)
        || !stage.isMaterialized()
        || stage.mapStats().isEmpty()
        || stage.getRuntimeStatistics().rowCount().isEmpty()) {
      return new long[0];
    }
    long[] bytes = stage.mapStats().get().bytesByPartitionId();
    double rowsPerByte =
        stage.getRuntimeStatistics().rowCount().get().doubleValue()
            / Math.max(1, LongStream.of(bytes).sum());
    LongStream bytesByTask =
        source instanceof AQEShuffleReadExec read
            ? Scala.list(read.partitionSpecs()).stream().mapToLong(spec -> sizeOf(spec, bytes))
            : LongStream.of(bytes);
    return bytesByTask.map(size -> (long) (size * rowsPerByte)).toArray();
  }

  private static long sizeOf(ShufflePartitionSpec spec, long[] bytes) {
    return spec instanceof CoalescedPartitionSpec whole
        ? Arrays.stream(bytes, whole.startReducerIndex(), whole.endReducerIndex()).sum()
        : 0;
  }
}
