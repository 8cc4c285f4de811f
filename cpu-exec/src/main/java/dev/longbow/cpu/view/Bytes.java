package dev.longbow.cpu.view;

import dev.longbow.core.vector.Words;
import java.util.Arrays;

/** Strings in padded arrays, read a word at a time. */
public final class Bytes {
  /** The longest string that fits two words together with its length. */
  public static final int SHORT = 15;

  private static final long[] FIRST_MASKS = new long[32];
  private static final long[] SECOND_MASKS = new long[32];

  static {
    for (int length = 0; length < FIRST_MASKS.length; length++) {
      FIRST_MASKS[length] = length >= 8 ? -1L : (1L << (8 * length)) - 1;
      SECOND_MASKS[length] = length < 8 ? 0 : FIRST_MASKS[Math.min(length, SHORT) - 8];
    }
  }

  private Bytes() {}

  /** Ones in the first {@code length} bytes of a word. */
  public static long mask(int length) {
    return FIRST_MASKS[cap(length)];
  }

  /** The first eight bytes, with zeros past the string's end. */
  public static long first(byte[] data, int start, int length) {
    return Words.getLong(data, start) & mask(length);
  }

  /** The next seven bytes and the length, which with {@link #first} identify a short string. */
  public static long second(byte[] data, int start, int length) {
    int capped = cap(length);
    return (Words.getLong(data, start + 8) & SECOND_MASKS[capped]) | (long) capped << 56;
  }

  /** The length, or 31 if that is less, without a branch. */
  private static int cap(int length) {
    return (length | (31 - length) >> 31) & 31;
  }

  /** The first eight bytes as a number whose unsigned order is that of the strings. */
  public static long prefix(byte[] data, int start, int length) {
    return Long.reverseBytes(first(data, start, length));
  }

  public static boolean equal(
      byte[] left, int leftStart, byte[] right, int rightStart, int length) {
    if (length > SHORT) {
      return Arrays.equals(
          left, leftStart, leftStart + length, right, rightStart, rightStart + length);
    }
    long first = first(left, leftStart, length) ^ first(right, rightStart, length);
    return (first | (second(left, leftStart, length) ^ second(right, rightStart, length))) == 0;
  }

  public static boolean isAscii(byte[] data, int start, int end) {
    long seen = 0;
    int at = start;
    for (; at + 8 <= end; at += 8) {
      seen |= Words.getLong(data, at);
    }
    return ((seen | first(data, at, end - at)) & 0x8080808080808080L) == 0;
  }
}
