package dev.longbow.core.partition;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import org.apache.spark.sql.types.DataType;

/**
 * Order-preserving longs for the values of a sort key. Different prefixes decide a comparison;
 * equal ones decide it only where {@link #isWhole} says so.
 */
final class KeyPrefixes {
  private static final int PREFIX_BYTES = 7;

  private KeyPrefixes() {}

  static long[] of(Vector column, SortKey key, Scratch into) {
    int size = column.size();
    long[] prefixes = into.longs(size);
    Vector flat = column.flat(into.child(0));
    if (flat instanceof IntVector ints) {
      int[] values = ints.values();
      for (int row = 0; row < size; row++) {
        prefixes[row] = values[row];
      }
    } else if (flat instanceof LongVector longs) {
      System.arraycopy(longs.values(), 0, prefixes, 0, size);
    } else if (flat instanceof DoubleVector doubles) {
      for (int row = 0; row < size; row++) {
        long bits = Double.doubleToLongBits(doubles.values()[row] + 0d);
        prefixes[row] = bits ^ (bits >> 63 >>> 1);
      }
    } else if (flat instanceof Int128Vector wide) {
      for (int row = 0; row < size; row++) {
        long high = wide.high()[row];
        long low = wide.low()[row];
        prefixes[row] = high == low >> 63 ? low : Long.MAX_VALUE ^ (high >> 63);
      }
    } else {
      ofBytes((BytesVector) flat, prefixes);
    }
    for (int row = 0; !key.ascending() && row < size; row++) {
      prefixes[row] = ~prefixes[row];
    }
    boolean[] nulls = column.nulls();
    for (int row = 0; nulls != null && row < size; row++) {
      if (nulls[row]) {
        prefixes[row] = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
      }
    }
    return prefixes;
  }

  /** The first seven bytes, then the length, capped at eight. */
  private static void ofBytes(BytesVector text, long[] prefixes) {
    int[] offsets = text.offsets();
    for (int row = 0; row < text.size(); row++) {
      int length = offsets[row + 1] - offsets[row];
      long mask = (1L << (8 * Math.min(length, PREFIX_BYTES))) - 1;
      long head = Long.reverseBytes(Words.getLong(text.data(), offsets[row]) & mask);
      prefixes[row] = (head | Math.min(length, PREFIX_BYTES + 1)) ^ Long.MIN_VALUE;
    }
  }

  /** Whether a prefix stands for exactly one value. */
  static boolean isWhole(long prefix, DataType type, SortKey key) {
    if (prefix == Long.MIN_VALUE || prefix == Long.MAX_VALUE) {
      return false;
    }
    long ascending = key.ascending() ? prefix : ~prefix;
    return Storage.of(type) != Storage.BYTES || (ascending & 0xFF) <= PREFIX_BYTES;
  }
}
