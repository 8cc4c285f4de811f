package dev.longbow.rules.parquet;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.listing.Layouts;
import dev.longbow.datasource.parquet.ParquetLayout;
import dev.longbow.datasource.parquet.SparkParity;
import dev.longbow.datasource.prune.Pruning;
import dev.longbow.datasource.scan.FileScans;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.collection.Iterator;

/**
 * Chooses the reader for each split of a file. A file that cannot be opened goes to Spark too, so
 * that Spark decrypts it or reports it in its own words.
 *
 * @param width the stored columns and those from the path
 * @param filters null if nothing may be skipped
 * @param columnar whether the scan expects batches in place of rows
 */
record FileReaders(
    Function1<PartitionedFile, Iterator<InternalRow>> spark,
    FileAccess access,
    StructType stored,
    int width,
    SparkParity parity,
    FileScans scans,
    @Nullable List<Expr> filters,
    boolean columnar)
    implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(FileReaders.class);

  @Override
  @SuppressWarnings("unchecked") // Spark passes batches off as rows in the same way.
  public Iterator<InternalRow> apply(PartitionedFile split) {
    Iterator<?> decoded = null;
    try {
      decoded = open(split);
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot open {}", split.urlEncodedPath(), e);
    }
    if (decoded == null) {
      LOG.info("Spark's own reader takes {}", split.urlEncodedPath());
      return spark.apply(split);
    }
    return (Iterator<InternalRow>) decoded;
  }

  private @Nullable DecodedSplit open(PartitionedFile split) throws IOException {
    DataFile found = access.status(split.toPath().toString()).file();
    if (found.length() != split.fileSize()) {
      return null;
    }
    FileAccess.Opened file = access.open(found);
    DecodedSplit decoded = null;
    try {
      if (Layouts.read(access, file).orElse(null) instanceof ParquetLayout layout
          && parity.holds(layout, stored)) {
        ScanRequest request = ScanRequest.current();
        BatchStream batches =
            scans.read(
                file,
                layout,
                layout.slicesOf(new ByteSource.Range(split.start(), split.length())),
                split.partitionValues(),
                request.batchRows(),
                pruning(request));
        decoded = new DecodedSplit(split.urlEncodedPath(), access, file, batches, columnar);
      }
      return decoded;
    } finally {
      if (decoded == null) {
        file.source().close();
      }
    }
  }

  private Pruning pruning(ScanRequest request) {
    List<Expr> all = new ArrayList<>();
    if (filters != null) {
      all.addAll(filters);
      Expr keys = request.filter();
      if (keys != null && readsOnlyOwnColumns(keys)) {
        all.add(keys);
      }
    }
    return new Pruning(all);
  }

  /** Spark adds its metadata columns above this reader. */
  private boolean readsOnlyOwnColumns(Expr filter) {
    return filter instanceof Expr.Column column
        ? column.ordinal() < width
        : filter.children().stream().allMatch(this::readsOnlyOwnColumns);
  }
}
