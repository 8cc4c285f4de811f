package dev.longbow.datasource.scan;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.listing.Tolerance;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * What every task of a scan needs to know.
 *
 * @param filters over the columns; rows where one is not true may be left out
 * @param prunes whether a task may add a filter of its own
 */
record SplitReaders(
    List<ScanColumn> columns,
    List<Expr> filters,
    boolean prunes,
    boolean caseSensitive,
    Tolerance tolerance,
    FileAccess access)
    implements PartitionReaderFactory {

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new SplitReader(this, (Split) partition, ScanRequest.current());
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("A Longbow scan yields batches");
  }
}
