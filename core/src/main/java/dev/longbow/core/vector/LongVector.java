package dev.longbow.core.vector;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** A column of {@link Storage#LONG}. */
public final class LongVector extends Vector {
  private final long[] values;

  public LongVector(DataType type, int size, long[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public long[] values() {
    return values;
  }

  @Override
  public LongVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    return new LongVector(type, count, gather(values, rows, count, into.longs(count)), taken);
  }

  static long[] gather(long[] from, int[] rows, int count, long[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = from[rows[i]];
    }
    return to;
  }

  @Override
  Object nonNullValue(int row) {
    if (type instanceof DecimalType decimal) {
      return Decimal.createUnsafe(values[row], decimal.precision(), decimal.scale());
    }
    return values[row];
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }
}
