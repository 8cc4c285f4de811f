package dev.longbow.datasource.write;

import java.io.Serializable;
import java.util.Arrays;

/** Searches distinct rising numbers: a table of equal buckets first, then halving within one. */
final class SortedLongs implements Serializable {

  private final long[] values;
  private final int shift;

  /** How many values lie before each bucket. */
  private final int[] starts;

  SortedLongs(long[] values) {
    this.values = values;
    int bucketBits = Integer.SIZE - Integer.numberOfLeadingZeros(values.length | 1);
    starts = new int[(1 << bucketBits) + 1];
    long span = values.length == 0 ? 0 : values[values.length - 1] - values[0];
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - bucketBits);
    for (long value : values) {
      starts[bucketOf(value) + 1]++;
    }
    Arrays.parallelPrefix(starts, Integer::sum);
  }

  private int bucketOf(long value) {
    return (int) ((value - values[0]) >>> shift);
  }

  int countBelow(long value) {
    if (values.length == 0 || value <= values[0]) {
      return 0;
    }
    if (value > values[values.length - 1]) {
      return values.length;
    }
    int bucket = bucketOf(value);
    int low = starts[bucket];
    for (int left = starts[bucket + 1] - low; left > 1; left -= left >>> 1) {
      low += (left >>> 1) & belowMask(values[low + (left >>> 1) - 1], value);
    }
    return low - belowMask(values[low], value);
  }

  /** -1 if {@code a < b}, else 0, without a branch, which random keys would mispredict. */
  private static int belowMask(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> 63);
  }
}
