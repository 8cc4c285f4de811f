package dev.longbow.cpu.view;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Words;
import java.util.Arrays;

/** Bytes to look for in strings. */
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

  public Needle(BytesVector strings, int row) {
    this(Arrays.copyOfRange(strings.data(), strings.offsets()[row], strings.offsets()[row + 1]));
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

  /** One for each string that holds the bytes, else zero. All are searched as one long text. */
  public void flagHolding(BytesVector strings, int[] flags) {
    int count = strings.size();
    int[] offsets = strings.offsets();
    Arrays.fill(flags, 0, count, length == 0 ? 1 : 0);
    for (int row = 0; length > 0 && row < count; row++) {
      int place = find(strings.data(), offsets[row], offsets[count]);
      if (place < 0) {
        return;
      }
      while (offsets[row + 1] <= place) {
        row++;
      }
      flags[row] = place + length <= offsets[row + 1] ? 1 : 0;
    }
  }

  /** One for each string that has the bytes at its start, or else at its end; otherwise zero. */
  public void flagEndingIn(BytesVector strings, boolean atStart, int[] flags) {
    int count = strings.size();
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    for (int i = 0; i < count; i++) {
      boolean fits = offsets[i + 1] - offsets[i] >= length;
      flags[i] = fits && isAt(data, atStart ? offsets[i] : offsets[i + 1] - length) ? 1 : 0;
    }
  }

  /** Sets the flag of each string that is exactly the bytes, and leaves the other flags alone. */
  public void flagEqual(BytesVector strings, int[] flags) {
    int count = strings.size();
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    if (length <= Long.BYTES) {
      flagEqualWord(offsets, data, count, flags);
    } else if (length <= 2 * Long.BYTES) {
      flagEqualWords(offsets, data, count, flags);
    } else {
      for (int i = 0; i < count; i++) {
        flags[i] |= offsets[i + 1] - offsets[i] == length && isAt(data, offsets[i]) ? 1 : 0;
      }
    }
  }

  private void flagEqualWord(int[] offsets, byte[] data, int count, int[] flags) {
    long word = Words.getLong(bytes, 0);
    long mask = Bytes.mask(length);
    int start = offsets[0];
    for (int i = 0; i < count; i++) {
      int end = offsets[i + 1];
      long difference = ((Words.getLong(data, start) & mask) ^ word) | (end - start - length);
      flags[i] |= Long.numberOfLeadingZeros(difference) >>> 6;
      start = end;
    }
  }

  private void flagEqualWords(int[] offsets, byte[] data, int count, int[] flags) {
    long first = Words.getLong(bytes, 0);
    long second = Words.getLong(bytes, Long.BYTES);
    long mask = Bytes.mask(length - Long.BYTES);
    int start = offsets[0];
    for (int i = 0; i < count; i++) {
      int end = offsets[i + 1];
      long difference =
          (Words.getLong(data, start) ^ first)
              | ((Words.getLong(data, start + Long.BYTES) & mask) ^ second)
              | (end - start - length);
      flags[i] |= Long.numberOfLeadingZeros(difference) >>> 6;
      start = end;
    }
  }
}
