package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import dev.longbow.datasource.arrow.ArrowField.Kind;
import dev.longbow.datasource.arrow.ArrowField.Unit;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Booleans and all that is stored as an integer: dates, timestamps, durations and intervals too.
 */
final class IntegerReader extends ColumnReader {
  private static final long MILLIS_PER_DAY = 86_400_000;

  IntegerReader(Spec spec) {
    super(spec);
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    boolean unsigned = field.kind() == Kind.UNSIGNED;
    if (field.kind() == Kind.BOOL) {
      boolean[] clear = buffer(1).clearBits(rows, temporary, temporary);
      int[] values = into.ints(count);
      for (int i = 0; i < count; i++) {
        values[i] = clear[i] ? 0 : 1;
      }
      return new IntVector(type, count, values, nulls);
    }
    if (field.width() == 4 && unsigned) {
      int[] stored = buffer(1).ints(rows, temporary);
      long[] values = into.longs(count);
      for (int i = 0; i < count; i++) {
        values[i] = Integer.toUnsignedLong(stored[i]);
      }
      return new LongVector(type, count, values, nulls);
    }
    if (field.width() <= 4) {
      return new IntVector(type, count, ints(buffer(1), field, rows, temporary, into), nulls);
    }
    long[] values = buffer(1).longs(rows, into);
    if (unsigned) {
      long[] high = into.child(0).longs(count);
      Arrays.fill(high, 0, count, 0);
      return new Int128Vector(type, count, high, values, nulls);
    }
    if (field.unit() == Unit.DATE_MILLIS) {
      return new IntVector(type, count, days(values, count, nulls, into), nulls);
    }
    toMicros(values, count, nulls);
    return new LongVector(type, count, values, nulls);
  }

  /** Integers of any width; one that an int cannot hold comes out negative. */
  static int[] ints(BodyBuffer buffer, ArrowField field, Rows rows, Scratch temporary, Scratch into)
      throws IOException {
    int count = rows.count();
    int width = field.width();
    if (width == 4) {
      return buffer.ints(rows, into);
    }
    int[] values = into.ints(count);
    if (width == 8) {
      long[] stored = buffer.longs(rows, temporary);
      for (int i = 0; i < count; i++) {
        values[i] = stored[i] == (int) stored[i] ? (int) stored[i] : -1;
      }
      return values;
    }
    byte[] stored = buffer.packed(rows, width, width, temporary);
    int mask = field.kind() == Kind.UNSIGNED ? (1 << (8 * width)) - 1 : -1;
    if (width == 1) {
      for (int i = 0; i < count; i++) {
        values[i] = stored[i] & mask;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = (short) Words.getInt(stored, 2 * i) & mask;
      }
    }
    return values;
  }

  private int[] days(long[] millis, int count, boolean @Nullable [] nulls, Scratch into) {
    int[] days = into.ints(count);
    for (int i = 0; i < count; i++) {
      long day = Math.floorDiv(millis[i], MILLIS_PER_DAY);
      if (day != (int) day && !isNull(nulls, i)) {
        throw outOfRange(millis[i]);
      }
      days[i] = (int) day;
    }
    return days;
  }

  private void toMicros(long[] values, int count, boolean @Nullable [] nulls) {
    if (field.kind() == Kind.DAY_MILLIS) {
      for (int i = 0; i < count; i++) {
        values[i] = (int) values[i] * MILLIS_PER_DAY + (values[i] >> 32);
      }
      multiply(values, count, nulls, Unit.MILLIS.multiplier);
    } else if (field.unit() == Unit.NANOS) {
      for (int i = 0; i < count; i++) {
        // Rounds down without a branch; a constant divisor becomes a multiplication.
        long sign = values[i] >> 63;
        values[i] = ((values[i] ^ sign) / 1000) ^ sign;
      }
    } else if (field.unit() != Unit.SAME) {
      multiply(values, count, nulls, field.unit().multiplier);
    }
  }

  private void multiply(long[] values, int count, boolean @Nullable [] nulls, long factor) {
    long largest = Long.MAX_VALUE / factor;
    for (int i = 0; i < count; i++) {
      if ((values[i] > largest || values[i] < -largest) && !isNull(nulls, i)) {
        throw outOfRange(values[i]);
      }
      values[i] *= factor;
    }
  }
}
