package dev.longbow.datasource.write;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.core.vector.Words;
import dev.longbow.datasource.format.BatchWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/** Gathers some columns of Spark's rows into a batch, in arrays that it reuses. */
final class RowBuffer {
  private static final int ROWS = 1024;
  private static final long BYTES = 4 << 20;

  private final Column[] columns;
  private int rows;
  private long bytes;

  /** Keeps the row's fields at {@code ordinals}, which {@code schema} describes. */
  RowBuffer(StructType schema, List<Integer> ordinals) {
    columns = new Column[ordinals.size()];
    Arrays.setAll(columns, i -> new Column(schema.apply(i).dataType(), ordinals.get(i)));
  }

  void add(UnsafeRow row) {
    for (Column column : columns) {
      column.set(rows, row);
    }
    rows++;
    bytes += row.getSizeInBytes();
  }

  boolean isEmpty() {
    return rows == 0;
  }

  boolean isFull() {
    return rows == ROWS || bytes >= BYTES;
  }

  /** Hands the rows to the writer and starts again. */
  void drainTo(BatchWriter writer) throws IOException {
    writer.write(Batch.of(rows, Arrays.stream(columns).map(c -> c.vector(rows)).toList()));
    for (Column column : columns) {
      column.clear();
    }
    rows = 0;
    bytes = 0;
  }

  /** How a value lies in an {@link UnsafeRow}. */
  private enum Slot {
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    BIG_DECIMAL,
    BYTES,
    NESTED;

    static Slot of(DataType type) {
      return switch (Storage.of(type)) {
        case INT -> type.defaultSize() == 1 ? BYTE : type.defaultSize() == 2 ? SHORT : INT;
        case LONG -> LONG;
        case DOUBLE -> type instanceof FloatType ? FLOAT : DOUBLE;
        case INT128 -> BIG_DECIMAL;
        case BYTES -> BYTES;
        case LIST, STRUCT -> NESTED;
      };
    }
  }

  /** One final class with a switch, which costs less for each value than a virtual call. */
  private static final class Column {
    private final DataType type;
    private final int ordinal;
    private final Slot slot;
    private final boolean[] nulls = new boolean[ROWS];
    private final int[] ints;
    private final long[] longs;
    private final long[] highs;
    private final double[] doubles;
    private final VectorBuilder nested;
    private byte[] data = new byte[BytesVector.PADDING];
    private boolean hasNull;

    Column(DataType type, int ordinal) {
      this.type = type;
      this.ordinal = ordinal;
      this.slot = Slot.of(type);
      Storage storage = Storage.of(type);
      ints = new int[storage == Storage.INT || storage == Storage.BYTES ? ROWS + 1 : 0];
      longs = new long[storage == Storage.LONG || storage == Storage.INT128 ? ROWS : 0];
      highs = new long[storage == Storage.INT128 ? ROWS : 0];
      doubles = new double[storage == Storage.DOUBLE ? ROWS : 0];
      nested = new VectorBuilder(type);
    }

    void set(int at, UnsafeRow row) {
      if (row.isNullAt(ordinal)) {
        setNull(at);
        return;
      }
      switch (slot) {
        case BYTE -> ints[at] = row.getByte(ordinal);
        case SHORT -> ints[at] = row.getShort(ordinal);
        case INT -> ints[at] = row.getInt(ordinal);
        case LONG -> longs[at] = row.getLong(ordinal);
        case FLOAT -> doubles[at] = row.getFloat(ordinal);
        case DOUBLE -> doubles[at] = row.getDouble(ordinal);
        case BIG_DECIMAL -> setBigDecimal(at, row);
        case BYTES -> setBytes(at, row);
        case NESTED -> nested.appendFrom(row, ordinal);
      }
    }

    private void setNull(int at) {
      nulls[at] = true;
      hasNull = true;
      if (slot == Slot.BYTES) {
        ints[at + 1] = ints[at];
      } else if (slot == Slot.NESTED) {
        nested.appendNull();
      }
    }

    private void setBytes(int at, UnsafeRow row) {
      long offsetAndLength = row.getLong(ordinal);
      int length = (int) offsetAndLength;
      int start = ints[at];
      int needed = Math.addExact(start + BytesVector.PADDING, length);
      if (needed > data.length) {
        data = Arrays.copyOf(data, Math.max(needed, (int) Math.min(2 * BYTES, 2L * data.length)));
      }
      Object base = row.getBaseObject();
      long from = row.getBaseOffset() + (offsetAndLength >>> 32);
      // A row pads each value to whole words, so that a short one is copied without a call.
      if (length > 32) {
        Platform.copyMemory(base, from, data, (long) Platform.BYTE_ARRAY_OFFSET + start, length);
      } else {
        for (int done = 0; done < length; done += Long.BYTES) {
          Words.putLong(data, start + done, Platform.getLong(base, from + done));
        }
      }
      ints[at + 1] = start + length;
    }

    /** The row holds the unscaled value's shortest big-endian form. */
    private void setBigDecimal(int at, UnsafeRow row) {
      long offsetAndLength = row.getLong(ordinal);
      long from = row.getBaseOffset() + (offsetAndLength >>> 32);
      long low = Platform.getByte(row.getBaseObject(), from);
      long high = low >> 63;
      for (int i = 1; i < (int) offsetAndLength; i++) {
        high = (high << 8) | (low >>> 56);
        low = (low << 8) | (Platform.getByte(row.getBaseObject(), from + i) & 0xFF);
      }
      longs[at] = low;
      highs[at] = high;
    }

    Vector vector(int size) {
      boolean[] flags = hasNull ? nulls : null;
      return switch (slot) {
        case BYTE, SHORT, INT -> new IntVector(type, size, ints, flags);
        case LONG -> new LongVector(type, size, longs, flags);
        case FLOAT, DOUBLE -> new DoubleVector(type, size, doubles, flags);
        case BIG_DECIMAL -> new Int128Vector(type, size, highs, longs, flags);
        case BYTES -> new BytesVector(type, size, ints, data, flags);
        case NESTED -> nested.build();
      };
    }

    void clear() {
      if (hasNull) {
        Arrays.fill(nulls, false);
        hasNull = false;
      }
      nested.clear();
    }
  }
}
