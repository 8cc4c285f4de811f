package dev.longbow.rules.plan;

import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.core.scan.PrunableScan;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SparkBatch;
import dev.longbow.rules.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** All splits of a small scan, as the driver listed them, read and filtered inside one task. */
public record LocalBuildRows(
    List<InputPartition> splits,
    PartitionReaderFactory readers,
    Map<String, SQLMetric> metrics,
    Pipeline pipeline)
    implements SharedJoinStep.BuildRows {

  public static boolean isLongbowScan(SparkPlan plan) {
    return plan instanceof BatchScanExec scan && scan.scan() instanceof PrunableScan;
  }

  static SharedJoinStep.BuildRows of(FusedPlan plan) {
    if (!(plan.source() instanceof BatchScanExec scan)) {
      return FileBuildRows.of(plan);
    }
    // Making the RDD is what reports the scan's planning metrics.
    scan.inputRDD();
    return new LocalBuildRows(
        List.copyOf(Scala.list(scan.inputPartitions())),
        scan.readerFactory(),
        NodeMeter.of(scan.metrics()).metrics(),
        plan.pipeline());
  }

  @Override
  public BatchStream open() {
    return pipeline.run(Splits::new, null);
  }

  private final class Splits implements BatchStream {
    private final ScanRequest request;
    private final Iterator<InputPartition> remaining = splits.iterator();
    private final NodeMeter meter = new NodeMeter(metrics);
    private @Nullable PartitionReader<ColumnarBatch> reader;

    Splits(ScanRequest request) {
      this.request = request;
    }

    @Override
    public @Nullable Batch next() {
      try {
        while (reader == null || !reader.next()) {
          close();
          if (!remaining.hasNext()) {
            return null;
          }
          reader = request.during(() -> readers.createColumnarReader(remaining.next()));
        }
        ColumnarBatch batch = reader.get();
        meter.add("numOutputRows", batch.numRows());
        return ((SparkBatch) batch).unwrap();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      try (PartitionReader<ColumnarBatch> last = reader) {
        reader = null;
        if (last != null) {
          for (CustomTaskMetric metric : last.currentMetricsValues()) {
            meter.add(metric.name(), metric.value());
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
