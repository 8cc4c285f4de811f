package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.ReadRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts slices into batches, and is itself the current batch: no column is read until asked for. */
final class ArrowBatches implements FileBatches, Batch {
  private final ReadSession session;
  private final ColumnReader[] readers;
  private final List<ReadRequest.Slice> slices;
  private final List<BatchHeader> headers;
  private final long[] firstRowOfBlock;
  private final int batchRows;
  private final long batchBytes;
  private final Scratch scratch = new Scratch();
  private final @Nullable Vector[] columns;
  private int slice = -1;
  private long start;
  private long sliceEnd;
  private int rows;

  /** Falls where values are large, and doubles again after them. */
  private long rowsToTry = Long.MAX_VALUE;

  /** There is a header for each slice, unless there are no readers. */
  ArrowBatches(
      ReadSession session,
      List<ColumnReader> readers,
      List<ReadRequest.Slice> slices,
      List<BatchHeader> headers,
      long[] firstRowOfBlock,
      int batchRows) {
    this.session = session;
    this.readers = readers.toArray(ColumnReader[]::new);
    this.slices = slices;
    this.headers = headers;
    this.firstRowOfBlock = firstRowOfBlock;
    this.batchRows = batchRows;
    this.batchBytes = Math.min(512L << 20, Math.max(16L << 20, 256L * batchRows));
    this.columns = new Vector[readers.size()];
  }

  @Override
  public @Nullable Batch next() {
    Arrays.fill(columns, null);
    start += rows;
    rows = 0;
    if (start == sliceEnd) {
      if (slice + 1 == slices.size()) {
        close();
        return null;
      }
      start = slices.get(++slice).firstRow();
      sliceEnd = start + slices.get(slice).rows();
      for (ColumnReader reader : readers) {
        reader.bind(headers.get(slice));
      }
    }
    try {
      rows = rowsThatFit();
    } catch (IOException e) {
      throw unchecked(e);
    }
    return this;
  }

  private int rowsThatFit() throws IOException {
    int count = (int) Math.min(Math.min(batchRows, rowsToTry), sliceEnd - start);
    while (true) {
      double weight = 0;
      double heaviest = 1;
      for (ColumnReader reader : readers) {
        double own = reader.weigh(start, count);
        if (count == 1) {
          reader.checkWeight(own, reader.weightLimit(), "a value");
        }
        weight += own;
        heaviest = Math.max(heaviest, own);
      }
      int cached = ReadRequest.rowsCached(heaviest / count);
      if (count > 2L * cached) {
        count = cached;
        continue;
      }
      if (weight <= batchBytes || count == 1) {
        rowsToTry = Math.max(rowsToTry, weight > batchBytes / 2.0 ? count : 2L * count);
        return count;
      }
      count = (int) Math.max(1, count * Math.max(1.0 / 16, Math.min(0.75, batchBytes / weight)));
      rowsToTry = count;
    }
  }

  @Override
  public long firstRow() {
    return firstRowOfBlock[slices.get(slice).block()] + start;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columnCount() {
    return readers.length;
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    try {
      return readers[ordinal].mayHaveNulls();
    } catch (IOException e) {
      throw unchecked(e);
    }
  }

  @Override
  public Vector column(int ordinal) {
    Vector column = columns[ordinal];
    if (column == null) {
      column = read(ordinal, Rows.range(start, rows), scratch.child(ordinal));
      columns[ordinal] = column;
    }
    return column;
  }

  @Override
  public Vector column(int ordinal, int[] picks, int count, Scratch into) {
    Vector whole = columns[ordinal];
    if (whole != null) {
      return whole.take(picks, count, into);
    }
    return read(ordinal, count == 0 ? Rows.range(start, 0) : new Rows(start, count, picks), into);
  }

  private Vector read(int ordinal, Rows wanted, Scratch into) {
    try {
      return readers[ordinal].read(wanted, into);
    } catch (IOException e) {
      throw unchecked(e);
    }
  }

  private static UncheckedIOException unchecked(IOException e) {
    return new UncheckedIOException(e.getMessage(), e);
  }

  @Override
  public void close() {
    session.close();
  }
}
