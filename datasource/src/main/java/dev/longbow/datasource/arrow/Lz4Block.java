package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/**
 * Decodes one LZ4 block, whose matches may reach into the output before it. Arrow C++ links its
 * blocks in that way, and no decoder that Spark ships follows such links at speed.
 *
 * <p>Memory is accessed unchecked and in whole words. At the top of the loop {@code to <= outEnd}
 * and {@code from <= inEnd + 1}, and no step goes further past either end than its padding.
 */
final class Lz4Block {
  static final int MALFORMED = -1;

  /** Room after the input, which is zeroed so that every length ends. */
  static final int INPUT_PADDING = 32;

  private static final long BASE = Platform.BYTE_ARRAY_OFFSET;
  private static final boolean BIG_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN);

  /** By a match's distance: what repeats its bytes through a word, and how many whole times fit. */
  private static final long[] REPEATERS = {
    0,
    0x0101010101010101L,
    0x0001000100010001L,
    0x0001000001000001L,
    1 + (1L << 32),
    1 + (1L << 40),
    1 + (1L << 48),
    1 + (1L << 56)
  };

  private static final int[] STEPS = {0, 8, 8, 6, 8, 5, 6, 7};

  private Lz4Block() {}

  /**
   * Returns where the output ends. {@link BytesVector#PADDING} bytes after it may be overwritten.
   */
  static int decode(byte[] in, int inEnd, byte[] out, int outStart, int outEnd) {
    Arrays.fill(in, inEnd, inEnd + INPUT_PADDING, (byte) 0);
    Objects.checkFromToIndex(outStart, outEnd, out.length - BytesVector.PADDING);
    long from = 0;
    long to = outStart;
    while (true) {
      long token = Platform.getByte(in, BASE + from) & 0xFFL;
      long literals = token >>> 4;
      if (literals <= 8) {
        copy8(in, from + 1, out, to);
      } else if (literals < 15) {
        copy16(in, from + 1, out, to);
      } else {
        int part;
        do {
          part = Platform.getByte(in, BASE + ++from) & 0xFF;
          literals += part;
        } while (part == 255);
        if (literals > inEnd - from || literals > outEnd - to) {
          return MALFORMED;
        }
        copyRun(in, from + 1, out, to, literals);
      }
      long distance = littleEndian(Platform.getLong(in, BASE + 1 + from + literals)) & 0xFFFF;
      from += literals + 3;
      to += literals;
      if (from > inEnd) {
        // The last sequence has no match.
        return from == inEnd + 2L && to <= outEnd ? (int) to : MALFORMED;
      }
      long length = (token & 15) + 4;
      if (length == 19) {
        int part;
        do {
          part = Platform.getByte(in, BASE + from++) & 0xFF;
          length += part;
        } while (part == 255);
      }
      long match = to - distance;
      long end = to + length;
      if ((match | (outEnd - end)) < 0) {
        return MALFORMED;
      }
      if (distance >= 8) {
        copy16(out, match, out, to);
        if (length > 16) {
          copyRun(out, match + 16, out, to + 16, length - 16);
        }
      } else if (distance > 0) {
        repeat(out, (int) distance, to, end);
      } else {
        return MALFORMED;
      }
      to = end;
    }
  }

  private static void repeat(byte[] out, int distance, long start, long end) {
    long pattern = littleEndian(Platform.getLong(out, BASE + start - distance));
    long word = littleEndian((pattern & (-1L >>> (64 - 8 * distance))) * REPEATERS[distance]);
    int step = STEPS[distance];
    for (long at = start; at < end; at += step) {
      Platform.putLong(out, BASE + at, word);
    }
  }

  private static void copyRun(byte[] source, long from, byte[] target, long to, long length) {
    copy16(source, from, target, to);
    // Written so that the compiler does not unroll it: most runs are short.
    for (long done = 16; done - length < 0; done += 16) {
      copy16(source, from + done, target, to + done);
    }
  }

  private static void copy16(byte[] source, long from, byte[] target, long to) {
    copy8(source, from, target, to);
    copy8(source, from + 8, target, to + 8);
  }

  private static void copy8(byte[] source, long from, byte[] target, long to) {
    Platform.putLong(target, BASE + to, Platform.getLong(source, BASE + from));
  }

  /** Converts between the machine's byte order and little-endian. */
  static long littleEndian(long word) {
    return BIG_ENDIAN ? Long.reverseBytes(word) : word;
  }
}
