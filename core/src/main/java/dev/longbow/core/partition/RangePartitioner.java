package dev.longbow.core.partition;

import dev.longbow.core.frame.FrameReader;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Sends each row to the first partition whose upper bound is not below it. */
public final class RangePartitioner implements Partitioner {
  private final List<SortKey> order;
  private final List<DataType> keyTypes;
  private final byte[] boundsFrame;
  private final int boundCount;
  private transient @Nullable Search search;

  /** The bounds hold the key columns only, and are in order. */
  RangePartitioner(List<SortKey> order, List<DataType> keyTypes, Batch bounds) {
    this.order = order;
    this.keyTypes = keyTypes;
    FrameWriter writer = new FrameWriter();
    writer.encode(bounds, 0);
    boundsFrame = Arrays.copyOf(writer.bytes(), writer.length());
    boundCount = bounds.rows();
  }

  @Override
  public int partitions() {
    return boundCount + 1;
  }

  @Override
  public void assign(Batch batch, int[] into) {
    if (search == null) {
      search = new Search();
    }
    search.assign(batch, into);
  }

  /** Narrows each row's candidates one key at a time, so later keys are seen only on ties. */
  private final class Search {
    private final Batch bounds = new FrameReader(keyTypes).decode(boundsFrame, 0);
    private final Scratch scratch = new Scratch();
    private final long[][] prefixes = new long[order.size()][];
    private final boolean[][] whole = new boolean[order.size()][boundCount];

    Search() {
      for (int k = 0; k < order.size(); k++) {
        prefixes[k] = KeyPrefixes.of(bounds.column(k), order.get(k), new Scratch());
        for (int bound = 0; bound < boundCount; bound++) {
          whole[k][bound] = KeyPrefixes.isWhole(prefixes[k][bound], keyTypes.get(k), order.get(k));
        }
      }
    }

    void assign(Batch batch, int[] lows) {
      int open = batch.rows();
      int[] rows = scratch.child(0).ints(open);
      int[] highs = scratch.child(1).ints(open);
      for (int row = 0; row < open; row++) {
        rows[row] = row;
      }
      Arrays.fill(lows, 0, open, 0);
      Arrays.fill(highs, 0, open, boundCount);
      for (int k = 0; k < order.size() && open > 0 && boundCount > 0; k++) {
        int column = order.get(k).column();
        Vector values =
            k == 0 ? batch.column(column) : batch.column(column, rows, open, scratch.child(2));
        open = narrow(k, values, rows, lows, highs);
      }
    }

    /** Leaves in [low, high) the bounds that tie with a row, and in rows those that have any. */
    private int narrow(int k, Vector values, int[] rows, int[] lows, int[] highs) {
      long[] keys = KeyPrefixes.of(values, order.get(k), scratch.child(3));
      long[] limits = prefixes[k];
      int open = 0;
      for (int i = 0; i < values.size(); i++) {
        int row = rows[i];
        int end = highs[row];
        long key = keys[i];
        int low = firstNotBelow(limits, lows[row], end, key);
        if (low < end && limits[low] == key) {
          int high = key == Long.MAX_VALUE ? end : firstNotBelow(limits, low, end, key + 1);
          if (!whole[k][low]) {
            low = firstAbove(k, values, i, low, high, 1);
            high = firstAbove(k, values, i, low, high, 0);
          }
          highs[row] = high;
          rows[open] = row;
          open += low < high ? 1 : 0;
        }
        lows[row] = low;
      }
      return open;
    }

    /** The first bound that the value compares with as less than {@code threshold}. */
    private int firstAbove(int k, Vector values, int index, int from, int to, int threshold) {
      int low = from;
      int high = to;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (RowOrder.compare(order.get(k), values, index, bounds.column(k), middle) < threshold) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return low;
    }
  }

  /** A binary search over at least one value, whose branches do not depend on the key. */
  private static int firstNotBelow(long[] sorted, int from, int to, long key) {
    int low = from;
    for (int span = to - from; span > 1; span -= span >>> 1) {
      low += isBelow(sorted[low + (span >>> 1) - 1], key) * (span >>> 1);
    }
    return low + isBelow(sorted[low], key);
  }

  private static int isBelow(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }
}
