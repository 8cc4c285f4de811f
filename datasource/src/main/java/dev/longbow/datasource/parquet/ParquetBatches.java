package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.EncodedRows;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.parquet.GroupPlan.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The batches of one read. Moving on costs nothing; only asking for a column touches its pages. */
final class ParquetBatches implements FileBatches {
  /** Batches of wider rows are cut down, so that they too stay in the processor's cache. */
  private static final long BYTES_PER_ROW_ASKED = 256;

  private static final long MAX_BATCH_BYTES = 16 << 20;

  private final PageFile file;
  private final int maxRows;
  private final List<String> names = new ArrayList<>();
  private final List<ColumnReader> readers = new ArrayList<>();
  private final List<LeafPages> leaves = new ArrayList<>();
  private final Deque<GroupPlan> plans = new ArrayDeque<>();
  private final Deque<Span> spans = new ArrayDeque<>();

  /** For each column, whether it may have nulls in the current row group. */
  private final boolean[] nullable;

  private @Nullable StoredGroup stored;
  private long groupStart;
  private int batchRows;
  private long batchStart;
  private long nextRow;

  ParquetBatches(ParquetLayout layout, PageFile file, ReadRequest request) throws IOException {
    this.file = file;
    this.maxRows = request.batchRows();
    this.nullable = new boolean[request.columns().size()];
    for (ReadRequest.Column column : request.columns()) {
      Node node = Objects.requireNonNull(layout.node(column.index()), "The column has no type");
      Leaf leaf = node.leaf();
      ColumnReader reader =
          leaf != null
              ? new FlatColumn(new LeafPages(leaf, file))
              : new NestedColumn(node, column.type(), request.caseSensitive(), file);
      names.add(node.name());
      readers.add(reader);
      leaves.addAll(reader.leaves());
    }
    try {
      plan(layout, request);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private void plan(ParquetLayout layout, ReadRequest request) throws IOException {
    List<Leaf> read = leaves.stream().map(LeafPages::leaf).toList();
    GroupPlanner planner = new GroupPlanner(layout, file, request.pruner(), read);
    List<ByteSource.Range> ranges = new ArrayList<>();
    for (ReadRequest.Slice slice : request.slices()) {
      GroupPlan plan;
      try {
        plan = planner.plan(slice);
      } catch (Damage e) {
        throw e.in(file.source.name(), "");
      }
      if (plan != null) {
        plans.add(plan);
        for (Leaf leaf : read) {
          requireCodec(plan.group().chunk(leaf));
          ranges.addAll(plan.ranges(leaf));
        }
      }
    }
    file.source.prefetch(ranges);
  }

  private void requireCodec(ColumnChunk chunk) throws IOException {
    if (!Codecs.supports(chunk.codec())) {
      throw new IOException(
          "Cannot read %s: Spark ships no %s decompressor; rewrite the file with ZSTD or Snappy"
              .formatted(file.source.name(), chunk.codec()));
    }
  }

  @Override
  public @Nullable Batch next() {
    if (spans.isEmpty()) {
      if (plans.isEmpty()) {
        return null;
      }
      start(plans.removeFirst());
    }
    Span span = spans.getFirst();
    batchStart = Math.max(nextRow, span.first());
    nextRow = batchStart + Math.min(batchRows, span.end() - batchStart);
    if (nextRow == span.end()) {
      spans.removeFirst();
    }
    return new LazyBatch(batchStart, (int) (nextRow - batchStart));
  }

  private void start(GroupPlan plan) {
    RowGroup group = plan.group();
    readers.forEach(ColumnReader::restart);
    for (int column = 0; column < nullable.length; column++) {
      nullable[column] =
          !(readers.get(column) instanceof FlatColumn flat) || flat.mayHaveNulls(group);
    }
    long bytes = 1;
    long widest = 1;
    for (LeafPages pages : leaves) {
      ColumnChunk chunk = group.chunk(pages.leaf());
      pages.start(chunk, plan.locations().get(pages.leaf().index()));
      bytes += chunk.decodedBytes() / group.rows();
      widest = Math.max(widest, chunk.decodedBytes() / group.rows());
    }
    long fitting = Math.min(MAX_BATCH_BYTES, BYTES_PER_ROW_ASKED * Math.max(4096, maxRows)) / bytes;
    batchRows =
        (int)
            Math.max(
                1, Math.min(fitting, Math.min(maxRows, ReadRequest.rowsCached((double) widest))));
    stored = new StoredGroup(file.source, plan, readers);
    groupStart = group.firstRow();
    nextRow = 0;
    spans.addAll(plan.spans());
  }

  @Override
  public long firstRow() {
    return groupStart + batchStart;
  }

  @Override
  public void close() {
    // The pages' memory passes to another read.
    readers.forEach(ColumnReader::restart);
    file.close();
  }

  private final class LazyBatch implements Batch {
    private final long first;
    private final int rows;
    private final @Nullable Vector[] fetched = new Vector[readers.size()];

    LazyBatch(long first, int rows) {
      this.first = first;
      this.rows = rows;
    }

    @Override
    public int rows() {
      return rows;
    }

    @Override
    public int columnCount() {
      return fetched.length;
    }

    @Override
    public boolean mayHaveNulls(int ordinal) {
      return nullable[ordinal];
    }

    @Override
    public Vector column(int ordinal) {
      Vector column = fetched[ordinal];
      if (column == null) {
        try {
          column = readers.get(ordinal).read(first, rows);
        } catch (IOException | Damage e) {
          throw failure(ordinal, e);
        }
        fetched[ordinal] = column;
      }
      return column;
    }

    @Override
    public Vector column(int ordinal, int[] wanted, int count, Scratch into) {
      if (fetched[ordinal] != null || !(readers.get(ordinal) instanceof FlatColumn flat)) {
        return column(ordinal).take(wanted, count, into);
      }
      try {
        return flat.read(first, rows, wanted, count, into);
      } catch (IOException | Damage e) {
        throw failure(ordinal, e);
      }
    }

    @Override
    public @Nullable EncodedRows encoded() {
      return Objects.requireNonNull(stored).locate(first, column -> fetched[column] != null);
    }

    private UncheckedIOException failure(int ordinal, Exception cause) {
      IOException named =
          cause instanceof Damage damage
              ? damage.in(file.source.name(), "column " + names.get(ordinal) + ": ")
              : (IOException) cause;
      return new UncheckedIOException(named.getMessage(), named);
    }
  }
}
