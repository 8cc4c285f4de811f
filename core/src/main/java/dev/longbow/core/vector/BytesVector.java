package dev.longbow.core.vector;

import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column of {@link Storage#BYTES}. Row {@code i} is {@code data[offsets[i]]} up to {@code
 * data[offsets[i + 1]]}; the first offset need not be zero.
 */
public final class BytesVector extends Vector {
  /** Bytes after the last value, so that any value can be read a word at a time. */
  public static final int PADDING = 16;

  private final int[] offsets;
  private final byte[] data;

  public BytesVector(
      DataType type, int size, int[] offsets, byte[] data, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    Objects.checkFromIndexSize(offsets[size], PADDING, data.length);
    this.offsets = offsets;
    this.data = data;
  }

  public int[] offsets() {
    return offsets;
  }

  public byte[] data() {
    return data;
  }

  @Override
  public BytesVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    int[] starts = takeOffsets(offsets, rows, count, taken, into);
    byte[] to = into.bytes(starts[count]);
    for (int i = 0; i < count; i++) {
      copyValue(data, offsets[rows[i]], to, starts[i], starts[i + 1] - starts[i]);
    }
    return new BytesVector(type, count, starts, to, taken);
  }

  /** The offsets of the given rows laid end to end, null rows being empty. */
  static int[] takeOffsets(
      int[] offsets, int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    int[] starts = into.ints(count + 1);
    int end = 0;
    for (int i = 0; i < count; i++) {
      starts[i] = end;
      if (taken == null || !taken[i]) {
        end = Math.addExact(end, offsets[rows[i] + 1] - offsets[rows[i]]);
      }
    }
    starts[count] = end;
    return starts;
  }

  /** Copies one value between padded arrays; may overwrite up to {@link #PADDING} bytes more. */
  public static void copyValue(byte[] from, int start, byte[] to, int at, int length) {
    if (length <= PADDING) {
      Words.putLong(to, at, Words.getLong(from, start));
      Words.putLong(to, at + 8, Words.getLong(from, start + 8));
    } else {
      System.arraycopy(from, start, to, at, length);
    }
  }

  @Override
  Object nonNullValue(int row) {
    return type instanceof BinaryType
        ? Arrays.copyOfRange(data, offsets[row], offsets[row + 1])
        : UTF8String.fromBytes(data, offsets[row], offsets[row + 1] - offsets[row]);
  }
}
