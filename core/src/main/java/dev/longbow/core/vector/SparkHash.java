package dev.longbow.core.vector;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/** Spark's hashes of values. Each value's hash seeds the next, and a null leaves it as it is. */
public enum SparkHash {
  /** Of 32 bits, widened with its sign. */
  MURMUR3,
  XXHASH64;

  public static boolean takes(DataType type) {
    List<DataType> inside = Storage.childTypes(type);
    return inside.isEmpty() ? Storage.isKey(type) : inside.stream().allMatch(SparkHash::takes);
  }

  /** Mixes each row's value into that row's hash. */
  public void mix(Vector column, long[] hashes) {
    int size = column.size();
    if (column instanceof LongVector longs && column.nulls() == null) {
      long[] values = longs.values();
      for (int row = 0; row < size; row++) {
        hashes[row] = ofLong(values[row], hashes[row]);
      }
    } else if (column instanceof StructVector struct && column.nulls() == null) {
      struct.fields().forEach(field -> mix(field, hashes));
    } else {
      for (int row = 0; row < size; row++) {
        hashes[row] = of(column, row, hashes[row]);
      }
    }
  }

  /** As {@link #mix}, in the ints that let the compiler vectorise its loops. */
  public static void mixMurmur3(Vector column, int[] hashes) {
    int size = column.size();
    if (column instanceof IntVector ints && column.nulls() == null) {
      int[] values = ints.values();
      for (int row = 0; row < size; row++) {
        hashes[row] = Murmur3_x86_32.hashInt(values[row], hashes[row]);
      }
    } else if (column instanceof LongVector longs && column.nulls() == null) {
      long[] values = longs.values();
      for (int row = 0; row < size; row++) {
        hashes[row] = Murmur3_x86_32.hashLong(values[row], hashes[row]);
      }
    } else {
      for (int row = 0; row < size; row++) {
        hashes[row] = (int) MURMUR3.of(column, row, hashes[row]);
      }
    }
  }

  private long of(Vector column, int row, long seed) {
    if (column.isNullAt(row)) {
      return seed;
    } else if (column instanceof DictionaryVector encoded) {
      return ofFlat(encoded.dictionary(), encoded.ids()[row], seed);
    }
    return column instanceof ListVector || column instanceof StructVector
        ? ofNested(column, row, seed)
        : ofFlat(column, row, seed);
  }

  private long ofNested(Vector column, int row, long seed) {
    long hash = seed;
    if (column instanceof ListVector list) {
      for (int at = list.offsets()[row]; at < list.offsets()[row + 1]; at++) {
        hash = of(list.elements(), at, hash);
      }
    } else {
      for (Vector field : ((StructVector) column).fields()) {
        hash = of(field, row, hash);
      }
    }
    return hash;
  }

  private long ofFlat(Vector column, int row, long seed) {
    if (column instanceof BytesVector text) {
      int[] offsets = text.offsets();
      return ofBytes(text.data(), offsets[row], offsets[row + 1] - offsets[row], seed);
    } else if (column instanceof IntVector ints) {
      return ofInt(ints.values()[row], seed);
    } else if (column instanceof LongVector longs) {
      return ofLong(longs.values()[row], seed);
    } else if (column instanceof Int128Vector wide) {
      byte[] unscaled = wide.unscaled(row).toByteArray();
      return ofBytes(unscaled, 0, unscaled.length, seed);
    }
    // Adding zero turns -0.0 into 0.0.
    return column.dataType() instanceof FloatType
        ? ofInt(Float.floatToIntBits(column.getFloat(row) + 0f), seed)
        : ofLong(Double.doubleToLongBits(column.getDouble(row) + 0d), seed);
  }

  private long ofInt(int value, long seed) {
    return this == MURMUR3 ? Murmur3_x86_32.hashInt(value, (int) seed) : XXH64.hashInt(value, seed);
  }

  private long ofLong(long value, long seed) {
    return this == MURMUR3
        ? Murmur3_x86_32.hashLong(value, (int) seed)
        : XXH64.hashLong(value, seed);
  }

  private long ofBytes(byte[] data, int start, int length, long seed) {
    long address = (long) Platform.BYTE_ARRAY_OFFSET + start;
    return this == MURMUR3
        ? Murmur3_x86_32.hashUnsafeBytes(data, address, length, (int) seed)
        : XXH64.hashUnsafeBytes(data, address, length, seed);
  }
}
