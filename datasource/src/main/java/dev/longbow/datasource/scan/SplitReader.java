package dev.longbow.datasource.scan;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SparkBatch;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.listing.Layouts;
import dev.longbow.datasource.prune.Evidence;
import dev.longbow.datasource.prune.Pruning;
import dev.longbow.datasource.scan.Split.Piece;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads one split a file at a time, leaving out what the task's own filter rules out. */
final class SplitReader implements PartitionReader<ColumnarBatch> {
  private final SplitReaders scan;
  private final Iterator<Piece> pieces;
  private final int batchRows;
  private final Pruning taskPruning;
  private final Pruning allPruning;
  private final Binder binder;
  private final ScanCounts counts = new ScanCounts();

  /** The file of the scan, if any, inside whose task this reader runs. */
  private final String outerFile = InputFileBlockHolder.getInputFilePath().toString();

  private final long outerLength = InputFileBlockHolder.getLength();

  private FileAccess.@Nullable Opened opened;
  private @Nullable BatchStream batches;
  private @Nullable ColumnarBatch current;
  private long bytesCounted;
  private boolean closed;

  SplitReader(SplitReaders scan, Split split, ScanRequest request) {
    this.scan = scan;
    this.pieces = split.pieces().iterator();
    this.batchRows = request.batchRows();
    Expr filter = request.filter();
    List<Expr> own = filter != null && scan.prunes() ? List.of(filter) : List.of();
    this.taskPruning = new Pruning(own);
    this.allPruning = taskPruning.and(new Pruning(scan.filters()));
    this.binder = new Binder(scan.columns(), scan.caseSensitive());
  }

  @Override
  public boolean next() throws IOException {
    while (!closed && (batches != null || pieces.hasNext())) {
      try {
        if (advance()) {
          return true;
        }
      } catch (IOException e) {
        counts.add(scan.tolerance().excuse(e));
      } catch (UncheckedIOException e) {
        counts.add(scan.tolerance().excuse(Objects.requireNonNull(e.getCause())));
      }
      closeFile();
    }
    close();
    return false;
  }

  /** False at the end of a file. */
  private boolean advance() throws IOException {
    if (batches == null) {
      batches = open(pieces.next());
    }
    Batch batch = batches == null ? null : batches.next();
    if (batch == null) {
      if (opened != null) {
        scan.access().checkUnchanged(opened);
      }
      return false;
    }
    // Damage found later, above the scan, could no longer be passed over.
    for (int i = 0; scan.tolerance().corrupt() && i < batch.columnCount(); i++) {
      batch.column(i);
    }
    current = new SparkBatch(batch);
    return true;
  }

  private @Nullable BatchStream open(Piece piece) throws IOException {
    List<Slice> slices = piece.slices();
    if (!taskPruning.mayMatch(column -> boundsFromPath(piece, column))) {
      count(piece, slices, List.of());
      return null;
    }
    FileAccess.Opened file = scan.access().open(piece.file());
    opened = file;
    FileLayout layout =
        Layouts.read(scan.access(), file).orElseThrow(() -> Layouts.notData(piece.file()));
    BoundFile bound = binder.bind(piece.file(), layout, piece.constants());
    List<Slice> kept = new ArrayList<>();
    for (Slice slice : slices) {
      if (slice.block() >= layout.blockCount()
          || slice.firstRow() + slice.rows() > layout.rows(slice.block())) {
        throw FileAccess.changed(piece.file());
      }
      if (taskPruning.mayMatch(bound.evidence(slice.block()))) {
        kept.add(slice);
      }
    }
    count(piece, slices, kept);
    if (kept.isEmpty()) {
      return null;
    }
    InputFileBlockHolder.set(FileMetadata.inputFileName(piece.file()), 0, piece.file().length());
    return new TableBatches(scan.columns(), bound, file.source(), kept, batchRows, allPruning);
  }

  private ColumnBounds boundsFromPath(Piece piece, int column) {
    return scan.columns().get(column).source() == ScanColumn.Source.PATH
        ? Evidence.constant(piece.constants().get(column))
        : ColumnBounds.UNKNOWN;
  }

  /** A file or block that several tasks share is counted by the one that has its start. */
  private void count(Piece piece, List<Slice> planned, List<Slice> kept) {
    long read = kept.stream().filter(slice -> slice.firstRow() == 0).count();
    counts.add(ScanMetric.BATCHES_READ, read);
    counts.add(
        ScanMetric.BATCHES_SKIPPED,
        planned.stream().filter(slice -> slice.firstRow() == 0).count() - read);
    if (piece.first()) {
      boolean skipped = kept.isEmpty() && (piece.last() || opened == null);
      counts.add(skipped ? ScanMetric.FILES_SKIPPED : ScanMetric.FILES_READ, 1);
    }
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(current);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    countBytes();
    return counts.values();
  }

  private void countBytes() {
    long bytes = opened == null ? 0 : opened.source().bytesRead();
    counts.add(ScanMetric.BYTES_READ, bytes - bytesCounted);
    bytesCounted = bytes;
  }

  private void closeFile() throws IOException {
    countBytes();
    bytesCounted = 0;
    BatchStream stream = batches;
    ByteSource source = opened == null ? null : opened.source();
    batches = null;
    opened = null;
    try (source) {
      if (stream != null) {
        stream.close();
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    if (outerFile.isEmpty()) {
      InputFileBlockHolder.unset();
    } else {
      InputFileBlockHolder.set(outerFile, 0, outerLength);
    }
    closeFile();
  }
}
