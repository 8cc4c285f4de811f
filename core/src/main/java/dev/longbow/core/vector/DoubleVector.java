package dev.longbow.core.vector;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/** A column of {@link Storage#DOUBLE}. */
public final class DoubleVector extends Vector {
  private final double[] values;

  public DoubleVector(DataType type, int size, double[] values, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public double[] values() {
    return values;
  }

  @Override
  public DoubleVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    double[] to = into.doubles(count);
    for (int i = 0; i < count; i++) {
      to[i] = values[rows[i]];
    }
    return new DoubleVector(type, count, to, taken);
  }

  @Override
  Object nonNullValue(int row) {
    if (type instanceof FloatType) {
      return getFloat(row);
    }
    return values[row];
  }

  @Override
  public double getDouble(int row) {
    return values[row];
  }
}
