package dev.longbow.cpu.sort;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.RowStore;
import dev.longbow.cpu.view.StoredChunks;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Stores rows, and sorts their numbers when they are drained. */
public final class Sorter implements Accumulator {
  private final List<SortKey> order;
  private final RowStore store;
  private final int sortBytesPerRow;

  public Sorter(List<DataType> types, List<SortKey> order) {
    this.order = order;
    this.store = new RowStore(types, true);
    long wideKeys =
        order.stream().filter(key -> Storage.of(types.get(key.column())) == Storage.INT128).count();
    sortBytesPerRow = SortedRows.BYTES_PER_ROW + Long.BYTES * (int) wideKeys;
  }

  @Override
  public void add(Chunk input) {
    store.append(input.toHost());
  }

  @Override
  public void expect(double times) {
    store.expect(times);
  }

  @Override
  public long sizeInBytes() {
    long perRow = sortBytesPerRow;
    for (SortKey key : order) {
      perRow += store.column(key.column()).nulls() == null ? 0 : Integer.BYTES;
    }
    return store.sizeInBytes() + perRow * store.size();
  }

  @Override
  public long rows() {
    return store.size();
  }

  @Override
  public ChunkStream drain() {
    List<Vector> columns = store.columns();
    SortedRows sorted = new SortedRows(columns, order, store.size());
    StoredChunks chunks = new StoredChunks(columns, store.size(), sorted);
    Scratch scratch = new Scratch();
    return () -> {
      int start = chunks.position();
      Batch gathered = chunks.next();
      return gathered == null ? null : new SortedChunk(sorted, start, gathered, scratch);
    };
  }
}
