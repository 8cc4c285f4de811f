package dev.longbow.core.vector;

import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** A column of {@link Storage#INT}. */
public final class IntVector extends Vector {
  private final int[] values;

  public IntVector(DataType type, int size, int[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public int[] values() {
    return values;
  }

  @Override
  public IntVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    return new IntVector(type, count, gather(values, rows, count, into.ints(count)), taken);
  }

  static int[] gather(int[] from, int[] rows, int count, int[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = from[rows[i]];
    }
    return to;
  }

  @Override
  Object nonNullValue(int row) {
    if (type instanceof BooleanType) {
      return getBoolean(row);
    }
    if (type instanceof ByteType) {
      return getByte(row);
    }
    if (type instanceof ShortType) {
      return getShort(row);
    }
    return values[row];
  }

  @Override
  public int getInt(int row) {
    return values[row];
  }
}
