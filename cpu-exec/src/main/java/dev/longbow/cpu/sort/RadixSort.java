package dev.longbow.cpu.sort;

import java.util.Arrays;

/** Sorts longs that are not negative and whose low bits, a row number, are already in order. */
final class RadixSort {
  private static final int MAX_DIGIT_BITS = 11;
  private static final int MIN_KEYS = 96;

  /** As many keys as fit the processor's cache twice over. */
  private static final int CACHED_KEYS = 1 << 16;

  private final long[] keys;
  private final int rowBits;
  private final int[] counts = new int[1 << MAX_DIGIT_BITS];
  private long[] spare = {};

  RadixSort(long[] keys, int rowBits) {
    this.keys = keys;
    this.rowBits = rowBits;
  }

  void sort(int from, int to) {
    if (to - from < MIN_KEYS) {
      Arrays.sort(keys, from, to);
    } else if (!isSorted(from, to)) {
      if (spare.length < to - from) {
        spare = new long[to - from];
      }
      sort(keys, from, spare, 0, to - from, from);
    }
  }

  private boolean isSorted(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (keys[i - 1] > keys[i]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Sorts {@code count} keys of {@code source} into {@code keys} at {@code home}. One of the two
   * ranges given is that home, and the other is spare.
   */
  private void sort(long[] source, int start, long[] other, int otherStart, int count, int home) {
    long varying = varyingBits(source, start, count) >>> rowBits << rowBits;
    int low = Long.numberOfTrailingZeros(varying);
    int high = Long.SIZE - Long.numberOfLeadingZeros(varying);
    if (varying == 0 || count < MIN_KEYS) {
      moveHome(source, start, count, home);
      if (varying != 0) {
        Arrays.sort(keys, home, home + count);
      }
    } else if (count <= CACHED_KEYS) {
      sortByLowDigits(source, start, other, otherStart, count, home, low, high);
    } else {
      int bits = Math.min(MAX_DIGIT_BITS, high - low);
      scatter(source, start, other, otherStart, count, high - bits, bits);
      int done = 0;
      for (int end : Arrays.copyOf(counts, 1 << bits)) {
        int size = end - otherStart - done;
        if (size > 0) {
          sort(other, otherStart + done, source, start + done, size, home + done);
          done += size;
        }
      }
    }
  }

  private void sortByLowDigits(
      long[] source,
      int start,
      long[] other,
      int otherStart,
      int count,
      int home,
      int low,
      int high) {
    int widest = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
    int passes = (high - low + widest - 1) / widest;
    int bits = (high - low + passes - 1) / passes;
    for (int pass = 0; pass < passes; pass++) {
      int shift = low + pass * bits;
      if (pass % 2 == 0) {
        scatter(source, start, other, otherStart, count, shift, bits);
      } else {
        scatter(other, otherStart, source, start, count, shift, bits);
      }
    }
    if (passes % 2 == 0) {
      moveHome(source, start, count, home);
    } else {
      moveHome(other, otherStart, count, home);
    }
  }

  private void moveHome(long[] source, int start, int count, int home) {
    if (source != keys) {
      System.arraycopy(source, start, keys, home, count);
    }
  }

  private static long varyingBits(long[] source, int start, int count) {
    long first = source[start];
    long varying = 0;
    for (int i = start; i < start + count; i++) {
      varying |= source[i] ^ first;
    }
    return varying;
  }

  /** Moves keys in the order of one digit, leaving where each digit's keys end in the counts. */
  private void scatter(
      long[] source, int start, long[] target, int targetStart, int count, int shift, int bits) {
    int[] next = counts;
    int mask = (1 << bits) - 1;
    Arrays.fill(next, 0, mask + 1, 0);
    countDigits(source, start, start + count, shift, mask, next);
    int position = targetStart;
    for (int digit = 0; digit <= mask; digit++) {
      int size = next[digit];
      next[digit] = position;
      position += size;
    }
    move(source, start, start + count, shift, mask, next, target);
  }

  private static void countDigits(
      long[] source, int from, int to, int shift, int mask, int[] sizes) {
    for (int i = from; i < to; i++) {
      sizes[(int) (source[i] >>> shift) & mask]++;
    }
  }

  private static void move(
      long[] source, int from, int to, int shift, int mask, int[] next, long[] target) {
    for (int i = from; i < to; i++) {
      long key = source[i];
      target[next[(int) (key >>> shift) & mask]++] = key;
    }
  }
}
