package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Words;

/** Unpacks integers of up to 32 bits, lowest bit first, from data padded by a word. */
final class BitPacking {
  private BitPacking() {}

  /** Value {@code index} of those that start at byte {@code start}. */
  static int get(byte[] data, int start, int width, int index) {
    long bit = (long) index * width;
    long word = Words.getLong(data, start + (int) (bit >>> 3));
    return (int) ((word >>> (bit & 7)) & ((1L << width) - 1));
  }

  static void unpack(byte[] data, int start, int width, int first, int count, int[] to, int at) {
    int head = Math.min(count, -first & 7);
    for (int i = 0; i < head; i++) {
      to[at + i] = get(data, start, width, first + i);
    }
    // Eight values always end on a byte.
    int whole = (count - head) & ~7;
    int from = start + ((first + head) >>> 3) * width;
    if (width <= 8) {
      eightPerWord(data, from, width, to, at + head, at + head + whole);
    } else if (width <= 16) {
      fourPerWord(data, from, width, to, at + head, at + head + whole);
    } else if (width <= 28) {
      twoPerWord(data, from, width, to, at + head, at + head + whole);
    } else {
      whole = 0;
    }
    for (int i = head + whole; i < count; i++) {
      to[at + i] = get(data, start, width, first + i);
    }
  }

  private static void eightPerWord(byte[] data, int from, int width, int[] to, int at, int end) {
    int mask = (1 << width) - 1;
    for (int i = at, next = from; i < end; i += 8, next += width) {
      long word = Words.getLong(data, next);
      putFour(word, width, mask, to, i);
      putFour(word >>> (4 * width), width, mask, to, i + 4);
    }
  }

  private static void fourPerWord(byte[] data, int from, int width, int[] to, int at, int end) {
    int mask = (1 << width) - 1;
    int halfBytes = width >>> 1;
    int halfBits = (width & 1) * 4;
    for (int i = at, next = from; i < end; i += 8, next += width) {
      putFour(Words.getLong(data, next), width, mask, to, i);
      putFour(Words.getLong(data, next + halfBytes) >>> halfBits, width, mask, to, i + 4);
    }
  }

  private static void putFour(long word, int width, int mask, int[] to, int at) {
    long second = word >>> width;
    long third = second >>> width;
    to[at] = (int) word & mask;
    to[at + 1] = (int) second & mask;
    to[at + 2] = (int) third & mask;
    to[at + 3] = (int) (third >>> width) & mask;
  }

  private static void twoPerWord(byte[] data, int from, int width, int[] to, int at, int end) {
    int mask = (1 << width) - 1;
    long bit = 8L * from;
    for (int i = at; i < end; i += 2, bit += 2L * width) {
      long word = Words.getLong(data, (int) (bit >>> 3)) >>> (bit & 7);
      to[i] = (int) word & mask;
      to[i + 1] = (int) (word >>> width) & mask;
    }
  }
}
