package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.Arrays;
import org.apache.arrow.memory.util.Float16;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;

/** How plainly encoded values become a vector's values. Every encoding ends in one of these. */
enum Conversion {
  BOOLEAN,
  INT8,
  INT16,
  INT32,
  INT32_AS_LONG,
  UINT32,
  INT64,
  UINT64,
  SECONDS,
  MILLIS,
  NANOS,
  INT96,
  FLOAT16,
  FLOAT,
  DOUBLE,
  /** Big-endian two's complement of any width. */
  DECIMAL,
  BYTES;

  /** Appends {@code count} values of {@code width} bytes each that lie end to end. */
  void append(byte[] data, int at, int width, int count, Values out) {
    int first = out.grow(count);
    ByteBuffer plain = ByteBuffer.wrap(data, at, width * count).order(ByteOrder.LITTLE_ENDIAN);
    switch (this) {
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          out.ints[first + i] = data[at + i] & 1;
        }
      }
      case INT8, INT16 -> {
        int excess = this == INT8 ? 24 : 16;
        for (int i = 0; i < count; i++) {
          out.ints[first + i] = (Words.getInt(data, at + 4 * i) << excess) >> excess;
        }
      }
      case INT32 -> plain.asIntBuffer().get(out.ints, first, count);
      case INT32_AS_LONG, UINT32 -> {
        long mask = this == UINT32 ? 0xFFFFFFFFL : -1;
        for (int i = 0; i < count; i++) {
          out.longs[first + i] = Words.getInt(data, at + 4 * i) & mask;
        }
      }
      case INT64, UINT64, SECONDS, MILLIS, NANOS -> {
        plain.asLongBuffer().get(out.longs, first, count);
        finishLongs(out, first, first + count);
      }
      case INT96 -> {
        for (int i = 0; i < count; i++) {
          int day = Words.getInt(data, at + 12 * i + 8);
          out.longs[first + i] = DateTimeUtils.fromJulianDay(day, Words.getLong(data, at + 12 * i));
        }
      }
      case FLOAT16 -> {
        for (int i = 0; i < count; i++) {
          out.doubles[first + i] = Float16.toFloat(plain.getShort());
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          out.doubles[first + i] = Float.intBitsToFloat(Words.getInt(data, at + 4 * i));
        }
      }
      case DOUBLE -> plain.asDoubleBuffer().get(out.doubles, first, count);
      case DECIMAL -> decimals(data, at, width, count, out, first);
      case BYTES -> {
        int start = out.ints[first];
        byte[] bytes = out.growBytes(start, (long) width * count);
        System.arraycopy(data, at, bytes, start, width * count);
        for (int i = 1; i <= count; i++) {
          out.ints[first + i] = start + i * width;
        }
      }
    }
  }

  private void finishLongs(Values out, int from, int to) {
    long[] longs = out.longs;
    if (this == UINT64) {
      Arrays.fill(out.highs, from, to, 0);
    } else if (this == NANOS) {
      for (int i = from; i < to; i++) {
        longs[i] = Math.floorDiv(longs[i], 1000);
      }
    } else if (this != INT64) {
      long factor = this == MILLIS ? 1000 : 1_000_000;
      long most = Long.MAX_VALUE / factor;
      for (int i = from; i < to; i++) {
        Damage.unless(
            longs[i] <= most && longs[i] >= -most, "a time is beyond what Spark can hold");
        longs[i] *= factor;
      }
    }
  }

  /** Reads whole words, so the data must be padded. */
  private static void decimals(byte[] data, int at, int width, int count, Values out, int first) {
    Damage.unless(width > 0, "a decimal has no bytes");
    int kept = Math.min(width, 16);
    int headBytes = kept > 8 ? kept - 8 : kept;
    boolean wide = out.storage == Storage.INT128;
    for (int i = 0; i < count; i++) {
      int start = at + (i + 1) * width - kept;
      long head = Long.reverseBytes(Words.getLong(data, start)) >> (64 - 8 * headBytes);
      out.longs[first + i] =
          kept > 8 ? Long.reverseBytes(Words.getLong(data, start + headBytes)) : head;
      if (wide) {
        out.highs[first + i] = kept > 8 ? head : head >> 63;
      }
    }
  }

  /** Spark cannot make a wide decimal that has more digits than its type. */
  static void checkPrecision(Values out, int first, int precision) {
    Int128 value = new Int128();
    for (int i = first; i < out.size(); i++) {
      value.set(out.highs[i], out.longs[i]);
      Damage.unless(value.fits(precision), "a decimal has more digits than its type");
    }
  }

  /** Moves the dates or timestamps from {@code first} on out of the hybrid Julian calendar. */
  static void toGregorian(Values out, int first, String zone) {
    for (int i = first; i < out.size(); i++) {
      if (out.storage == Storage.INT) {
        out.ints[i] = RebaseDateTime.rebaseJulianToGregorianDays(out.ints[i]);
      } else {
        try {
          out.longs[i] = RebaseDateTime.rebaseJulianToGregorianMicros(zone, out.longs[i]);
        } catch (DateTimeException | ArithmeticException e) {
          throw new Damage("a timestamp cannot leave the Julian calendar: " + e.getMessage());
        }
      }
    }
  }
}
