package dev.longbow.gpu;

import ai.rapids.cudf.BaseDeviceMemoryBuffer;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.HostMemoryBuffer;
import ai.rapids.cudf.PinnedMemoryPool;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Copies a column from the device into arrays of its own. */
final class Download {
  private Download() {}

  static Vector toHost(ColumnVector source, DataType type) {
    int rows = Ops.size(source);
    if (rows == 0) {
      return new VectorBuilder(type).build();
    }
    try (Ops ops = new Ops()) {
      ColumnVector column = ops.cast(source, DeviceTypes.stored(type));
      boolean[] nulls = column.hasNulls() ? nulls(fetch(column.getValid(), ops), rows) : null;
      HostMemoryBuffer data = fetch(column.getData(), ops);
      return switch (Storage.of(type)) {
        case INT -> new IntVector(type, rows, ints(data, rows), nulls);
        case LONG -> {
          long[] values = new long[rows];
          data.getLongs(values, 0, 0, rows);
          yield new LongVector(type, rows, values, nulls);
        }
        case DOUBLE -> {
          double[] values = new double[rows];
          data.asByteBuffer().asDoubleBuffer().get(values);
          yield new DoubleVector(type, rows, values, nulls);
        }
        case INT128 -> wide(data, type, rows, nulls);
        default -> {
          int[] offsets = ints(fetch(column.getOffsets(), ops), rows + 1);
          byte[] bytes = new byte[offsets[rows] + BytesVector.PADDING];
          data.getBytes(bytes, 0, 0, offsets[rows]);
          yield new BytesVector(type, rows, offsets, bytes, nulls);
        }
      };
    }
  }

  /** A column of empty strings has no buffer. */
  private static HostMemoryBuffer fetch(@Nullable BaseDeviceMemoryBuffer buffer, Ops ops) {
    long length = buffer == null ? 0 : buffer.getLength();
    HostMemoryBuffer host = ops.keep(PinnedMemoryPool.allocate(Math.max(1, length)));
    if (length > 0) {
      host.copyFromDeviceBuffer(buffer);
    }
    return host;
  }

  private static int[] ints(HostMemoryBuffer buffer, int count) {
    int[] values = new int[count];
    buffer.getInts(values, 0, 0, count);
    return values;
  }

  private static Vector wide(
      HostMemoryBuffer data, DataType type, int rows, boolean @Nullable [] nulls) {
    long[] high = new long[rows];
    long[] low = new long[rows];
    for (int row = 0; row < rows; row++) {
      low[row] = data.getLong(16L * row);
      high[row] = data.getLong(16L * row + 8);
    }
    return new Int128Vector(type, rows, high, low, nulls);
  }

  private static boolean[] nulls(HostMemoryBuffer validity, int rows) {
    boolean[] nulls = new boolean[rows];
    for (int row = 0; row < rows; row++) {
      nulls[row] = ((validity.getByte(row >> 3) >> (row & 7)) & 1) == 0;
    }
    return nulls;
  }
}
