package dev.longbow.datasource.scan;

import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** Yields rows that planning worked out from footers. */
record AnswerScan(
    StructType readSchema, List<InternalRow> rows, String description, ScanCounts counts)
    implements Scan, Batch, SupportsReportStatistics, Statistics {

  private record Rows(List<InternalRow> rows) implements InputPartition {}

  private record Readers() implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      List<InternalRow> rows = ((Rows) partition).rows();
      return new PartitionReader<>() {
        private int at = -1;

        @Override
        public boolean next() {
          return ++at < rows.size();
        }

        @Override
        public InternalRow get() {
          return rows.get(at);
        }

        @Override
        public void close() {}
      };
    }
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.UNSUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return new InputPartition[] {new Rows(rows)};
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers();
  }

  @Override
  public Statistics estimateStatistics() {
    return this;
  }

  @Override
  public OptionalLong sizeInBytes() {
    return OptionalLong.of((long) rows.size() * readSchema.defaultSize());
  }

  @Override
  public OptionalLong numRows() {
    return OptionalLong.of(rows.size());
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetric.all();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return counts.values();
  }
}
