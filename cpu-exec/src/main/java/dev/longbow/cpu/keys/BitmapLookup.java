package dev.longbow.cpu.keys;

import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For one integer key of a narrow range: a bit for each value, and its number by counting bits. */
final class BitmapLookup implements KeyLookup {
  /** A bitmap that is this small stays in the cache, however few of its bits are set. */
  private static final long CACHED_BITS = 1 << 22;

  private static final long CACHED_BYTES = 1 << 19;
  private static final long MAX_BITS_PER_ROW = 128;

  private final long min;
  private final long range;
  private final long[] bits;

  /** How many bits are set before each word. */
  private final int[] before;

  /** For a small range, the bits again as bytes, which are quicker to test. */
  private final byte @Nullable [] bytes;

  private final int size;

  private BitmapLookup(Vector key, Bounds bounds, int[] numbers) {
    min = bounds.min();
    range = bounds.span() + 1;
    bits = new long[(int) (range >>> 6) + 1];
    before = new int[bits.length];
    bytes = range < CACHED_BYTES ? new byte[(int) range + 1] : null;
    int count = key.size();
    boolean[] nulls = key.nulls();
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        long value = key instanceof IntVector ints ? ints.values()[row] : key.getLong(row);
        int place = (int) (value - min);
        numbers[row] = place;
        bits[place >>> 6] |= 1L << place;
        if (bytes != null) {
          bytes[place] = 1;
        }
      }
    }
    int total = 0;
    for (int word = 0; word < bits.length; word++) {
      before[word] = total;
      total += Long.bitCount(bits[word]);
    }
    size = total;
    for (int row = 0; row < count; row++) {
      numbers[row] = number(numbers[row]);
    }
  }

  /** Null if the keys do not suit; otherwise {@code numbers} gets each row's key number. */
  static @Nullable BitmapLookup of(List<Vector> keys, int[] numbers) {
    if (keys.size() != 1
        || !(keys.get(0) instanceof IntVector || keys.get(0) instanceof LongVector)) {
      return null;
    }
    Bounds bounds = Bounds.of(keys.get(0));
    boolean dense =
        bounds.span() >= 0
            && bounds.span() < Integer.MAX_VALUE
            && bounds.span() < Math.max(CACHED_BITS, MAX_BITS_PER_ROW * numbers.length);
    return dense ? new BitmapLookup(keys.get(0), bounds, numbers) : null;
  }

  private int number(int place) {
    return before[place >>> 6] + Long.bitCount(bits[place >>> 6] & ~(-1L << place));
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long sizeInBytes() {
    return 12L * bits.length + (bytes == null ? 0 : bytes.length);
  }

  @Override
  public Finder finder() {
    return new BitFinder();
  }

  private final class BitFinder implements Finder {
    private final Scratch scratch = new Scratch();

    /** Each row's place in the bitmap; the one past the range, which is clear, for none. */
    private int[] places = {};

    @Override
    public int find(Vector[] keys, int count, int[] rows) {
      if (size == 0) {
        return 0;
      }
      places = scratch.ints(count);
      Vector key = keys[0].flat(scratch.child(0));
      if (key instanceof IntVector ints) {
        place(ints.values(), count, places);
      } else {
        place(((LongVector) key).values(), count, places);
      }
      return bytes == null ? select(places, count, rows) : select(bytes, places, count, rows);
    }

    private void place(int[] values, int count, int[] to) {
      int origin = (int) min;
      int end = (int) range;
      for (int i = 0; i < count; i++) {
        int distance = values[i] - origin;
        int inside = ((distance - end) & ~distance) >> 31;
        to[i] = ((distance ^ end) & inside) ^ end;
      }
    }

    private void place(long[] values, int count, int[] to) {
      long origin = min;
      long end = range;
      for (int i = 0; i < count; i++) {
        long distance = values[i] - origin;
        long inside = ((distance - end) & ~distance) >> 63;
        to[i] = (int) (((distance ^ end) & inside) ^ end);
      }
    }

    private int select(byte[] present, int[] at, int count, int[] rows) {
      int found = 0;
      for (int i = 0; i < count; i++) {
        rows[found] = i;
        found += present[at[i]];
      }
      return found;
    }

    private int select(int[] at, int count, int[] rows) {
      long[] words = bits;
      int found = 0;
      for (int i = 0; i < count; i++) {
        rows[found] = i;
        found += (int) (words[at[i] >>> 6] >>> at[i]) & 1;
      }
      return found;
    }

    @Override
    public int[] numbers(int[] rows, int count, int[] to) {
      int[] at = places;
      for (int i = 0; i < count; i++) {
        to[i] = number(at[rows[i]]);
      }
      return to;
    }
  }
}
