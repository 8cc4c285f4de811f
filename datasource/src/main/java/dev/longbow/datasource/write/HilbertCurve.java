package dev.longbow.datasource.write;

import java.util.concurrent.ConcurrentHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.io.Serializable;

/**
 * Turns a cell of a grid into its position along a Hilbert curve, with one table look-up for each
 * bit of a coordinate. Public because Spark's generated code calls it.
 *
 * <p>A cell is given with its coordinates' bits interleaved (see {@link #spread}). The table is the
 * state machine of Hamilton's construction: a state is the corner at which the curve enters a cube,
 * and the axis along which it leaves.
 */
public final class HilbertCurve implements Serializable {
  static final int MAX_COLUMNS = 8;
  private static final int MAX_BITS = 12;
  private static final Map<Integer, int[]> TABLES = new ConcurrentHashMap<>();

  private final int dimensions;
  private final int bits;
  private transient int @Nullable [] steps;

  HilbertCurve(int dimensions) {
    this.dimensions = dimensions;
    this.bits = Math.min(MAX_BITS, (Long.SIZE - 1) / dimensions);
  }

  /** The grid's length along each axis. */
  int side() {
    return 1 << bits;
  }

  /** One coordinate's share of a cell; the cell is the shares of all axes ORed together. */
  long spread(int axis, int coordinate) {
    long share = 0;
    for (int bit = 0; bit < bits; bit++) {
      share |= (long) ((coordinate >>> bit) & 1) << (bit * dimensions + axis);
    }
    return share;
  }

  public long position(long cell) {
    if (steps == null) {
      steps = TABLES.computeIfAbsent(dimensions, HilbertCurve::table);
    }
    int[] table = steps;
    int mask = (1 << dimensions) - 1;
    long position = 0;
    int step = 0;
    for (int shift = (bits - 1) * dimensions; shift >= 0; shift -= dimensions) {
      step = table[(step & ~mask) | ((int) (cell >>> shift) & mask)];
      position = (position << dimensions) | (step & mask);
    }
    return position;
  }

  /** Maps (axis, corner, subcube) to (next axis, next corner, the subcube's place in the order). */
  private static int[] table(int n) {
    int mask = (1 << n) - 1;
    int[] table = new int[n << (2 * n)];
    for (int state = 0; state < n << n; state++) {
      int axis = state >>> n;
      int corner = state & mask;
      for (int place = 0; place <= mask; place++) {
        int subcube = rotate(gray(place), axis + 1, n) ^ corner;
        int entry = place == 0 ? 0 : gray((place - 1) & ~1);
        int turn = place == 0 ? 0 : Integer.numberOfTrailingZeros(~((place - 1) | 1));
        int next = (((axis + turn + 1) % n) << n) | (corner ^ rotate(entry, axis + 1, n));
        table[(state << n) | subcube] = (next << n) | place;
      }
    }
    return table;
  }

  private static int gray(int value) {
    return value ^ (value >>> 1);
  }

  private static int rotate(int value, int by, int width) {
    return ((value << by) | (value >>> (width - by))) & ((1 << width) - 1);
  }

  @Override
  public String toString() {
    return "hilbert";
  }
}
