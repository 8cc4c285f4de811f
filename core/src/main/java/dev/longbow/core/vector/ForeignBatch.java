package dev.longbow.core.vector;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A batch of another columnar source, whose columns are copied when first asked for. */
public final class ForeignBatch implements Batch {
  private final ColumnarBatch source;
  private final List<DataType> types;
  private final int rows;
  private final Scratch scratch;
  private final @Nullable Vector[] columns;

  /** The copies live in {@code scratch}. */
  public ForeignBatch(ColumnarBatch source, List<DataType> types, Scratch scratch) {
    this.source = source;
    this.types = types;
    this.rows = source.numRows();
    this.scratch = scratch;
    this.columns = new Vector[types.size()];
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return source.column(ordinal).hasNull();
  }

  @Override
  public Vector column(int ordinal) {
    Vector column = columns[ordinal];
    if (column == null) {
      Scratch into = scratch.child(ordinal);
      int[] all = into.child(1).ints(rows);
      Arrays.setAll(all, row -> row);
      column = column(ordinal, all, rows, into);
      columns[ordinal] = column;
    }
    return column;
  }

  @Override
  public Vector column(int ordinal, int[] picked, int count, Scratch into) {
    ColumnVector from = source.column(ordinal);
    DataType type = types.get(ordinal);
    boolean[] nulls = null;
    if (from.hasNull()) {
      nulls = into.nulls(count);
      for (int i = 0; i < count; i++) {
        nulls[i] = from.isNullAt(picked[i]);
      }
    }
    return switch (Storage.of(type)) {
      case INT -> ints(from, type, picked, count, nulls, into);
      case LONG -> longs(from, type, picked, count, nulls, into);
      case DOUBLE -> doubles(from, type, picked, count, nulls, into);
      default -> {
        VectorBuilder builder = new VectorBuilder(type);
        builder.reserve(count);
        ColumnarArray values = new ColumnarArray(from, 0, rows);
        for (int i = 0; i < count; i++) {
          builder.appendFrom(values, picked[i]);
        }
        yield builder.build();
      }
    };
  }

  private Vector ints(
      ColumnVector from,
      DataType type,
      int[] picked,
      int count,
      boolean @Nullable [] nulls,
      Scratch into) {
    int[] values = into.ints(count);
    for (int i = 0; i < count; i++) {
      int row = picked[i];
      if (nulls != null && nulls[i]) {
        values[i] = 0;
      } else if (type instanceof BooleanType) {
        values[i] = from.getBoolean(row) ? 1 : 0;
      } else if (type instanceof ByteType) {
        values[i] = from.getByte(row);
      } else {
        values[i] = type instanceof ShortType ? from.getShort(row) : from.getInt(row);
      }
    }
    return new IntVector(type, count, values, nulls);
  }

  private Vector longs(
      ColumnVector from,
      DataType type,
      int[] picked,
      int count,
      boolean @Nullable [] nulls,
      Scratch into) {
    long[] values = into.longs(count);
    for (int i = 0; i < count; i++) {
      int row = picked[i];
      if (nulls != null && nulls[i]) {
        values[i] = 0;
      } else if (type instanceof DecimalType decimal) {
        values[i] = from.getDecimal(row, decimal.precision(), decimal.scale()).toUnscaledLong();
      } else {
        values[i] = from.getLong(row);
      }
    }
    return new LongVector(type, count, values, nulls);
  }

  private Vector doubles(
      ColumnVector from,
      DataType type,
      int[] picked,
      int count,
      boolean @Nullable [] nulls,
      Scratch into) {
    double[] values = into.doubles(count);
    for (int i = 0; i < count; i++) {
      int row = picked[i];
      if (nulls != null && nulls[i]) {
        values[i] = 0;
      } else {
        values[i] = type instanceof FloatType ? from.getFloat(row) : from.getDouble(row);
      }
    }
    return new DoubleVector(type, count, values, nulls);
  }
}
