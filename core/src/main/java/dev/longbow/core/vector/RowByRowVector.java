package dev.longbow.core.vector;

import java.util.function.IntFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column that is computed for one row at a time, when Spark reads that row. */
final class RowByRowVector extends ColumnVector {
  /** For a row, a vector of that row alone. */
  private final IntFunction<ColumnVector> compute;

  private int lastRow = -1;
  private @Nullable ColumnVector last;

  RowByRowVector(DataType type, IntFunction<ColumnVector> compute) {
    super(type);
    this.compute = compute;
  }

  private ColumnVector at(int row) {
    if (last == null || row != lastRow) {
      last = compute.apply(row);
      lastRow = row;
    }
    return last;
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return true;
  }

  @Override
  public int numNulls() {
    throw new UnsupportedOperationException("Counting nulls would compute every row");
  }

  @Override
  public boolean isNullAt(int row) {
    return at(row).isNullAt(0);
  }

  @Override
  public boolean getBoolean(int row) {
    return at(row).getBoolean(0);
  }

  @Override
  public byte getByte(int row) {
    return at(row).getByte(0);
  }

  @Override
  public short getShort(int row) {
    return at(row).getShort(0);
  }

  @Override
  public int getInt(int row) {
    return at(row).getInt(0);
  }

  @Override
  public long getLong(int row) {
    return at(row).getLong(0);
  }

  @Override
  public float getFloat(int row) {
    return at(row).getFloat(0);
  }

  @Override
  public double getDouble(int row) {
    return at(row).getDouble(0);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return at(row).getUTF8String(0);
  }

  @Override
  public byte[] getBinary(int row) {
    return at(row).getBinary(0);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return at(row).getArray(0);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return at(row).getMap(0);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return at(row).getDecimal(0, precision, scale);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return new RowByRowVector(
        Storage.childTypes(type).get(ordinal), row -> at(row).getChild(ordinal));
  }
}
