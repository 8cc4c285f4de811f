package dev.longbow.cpu.view;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Words;
import java.util.Arrays;

/** Bytes to look for in padded arrays. */
public final class Needle {
  private static final long ONES = 0x0101010101010101L;

  private final byte[] bytes;
  private final int length;
  private final long firstBytes;
  private final long lastBytes;

  public Needle(byte[] wanted) {
    bytes = Arrays.copyOf(wanted, wanted.length + BytesVector.PADDING);
    length = wanted.length;
    firstBytes = ONES * (bytes[0] & 0xFF);
    lastBytes = ONES * (bytes[Math.max(0, length - 1)] & 0xFF);
  }

  public int length() {
    return length;
  }

  public boolean isAt(byte[] data, int at) {
    return Bytes.equal(data, at, bytes, 0, length);
  }

  /** The first place within a range, or -1. Eight places are tried at once by their end bytes. */
  public int find(byte[] data, int start, int end) {
    if (length == 0) {
      return start;
    }
    int last = end - length;
    for (int at = start; at <= last; at += 8) {
      long differences =
          (Words.getLong(data, at) ^ firstBytes)
              | (Words.getLong(data, at + length - 1) ^ lastBytes);
      long likely = (differences - ONES) & ~differences & (ONES << 7);
      for (; likely != 0; likely &= likely - 1) {
        int place = at + (Long.numberOfTrailingZeros(likely) >>> 3);
        if (place <= last && isAt(data, place)) {
          return place;
        }
      }
    }
    return -1;
  }
}
