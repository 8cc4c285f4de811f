package dev.longbow.rules.plan;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches from a Parquet scan that would make rows of them, as Spark's does when it has too
 * many columns for generated code. The scan's reader has been told to yield batches.
 */
public final class LongbowWideScanExec extends LongbowExec {
  public LongbowWideScanExec(SparkPlan scan, Shape shape) {
    super(List.of(), List.of(scan), shape);
  }

  /** The file scan whose batches a node yields, if it is one or stands for one. */
  static @Nullable FileSourceScanExec filesOf(SparkPlan node) {
    SparkPlan scan = node instanceof LongbowWideScanExec wide ? wide.child(0) : node;
    return scan instanceof FileSourceScanExec files ? files : null;
  }

  @Override
  @SuppressWarnings("unchecked") // Spark passes batches off as rows in the same way.
  public RDD<ColumnarBatch> doExecuteColumnar() {
    FileSourceScanExec scan = (FileSourceScanExec) child(0);
    RDD<?> batches = scan.executeQuery(scan::inputRDD);
    SQLMetric rows = scan.longMetric("numOutputRows");
    return Tasks.run(
        List.of((RDD<ColumnarBatch>) batches),
        ColumnarBatch.class,
        (partition, inputs) ->
            () -> {
              ColumnarBatch batch = inputs.get(0).hasNext() ? inputs.get(0).next() : null;
              rows.add(batch == null ? 0 : batch.numRows());
              return batch;
            });
  }
}
