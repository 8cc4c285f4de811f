package dev.longbow.core.vector;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** How the values of a Spark type are held in a flat vector. Kernels are written per storage. */
public enum Storage {
  /** Boolean (0 or 1), byte, short, int, date, year-month interval and void. */
  INT,
  /** Long, both timestamps, day-time interval, and the unscaled value of up to 18 digits. */
  LONG,
  /** Double, and float widened to it. */
  DOUBLE,
  /** The unscaled value of a decimal of over 18 digits. */
  INT128,
  /** String and binary. */
  BYTES,
  /** Array, and map as a list of key-value structs. */
  LIST,
  STRUCT;

  public static Storage of(DataType type) {
    Storage storage = find(type);
    if (storage == null) {
      throw new IllegalArgumentException("No vector holds " + type.catalogString());
    }
    return storage;
  }

  /** Whether vectors can hold the type and everything inside it. */
  public static boolean holds(DataType type) {
    return find(type) != null && childTypes(type).stream().allMatch(Storage::holds);
  }

  /** Whether values compare by their stored form, as keys must: flat, and with no collation. */
  public static boolean isKey(DataType type) {
    if (type instanceof StringType string) {
      return string.isUTF8BinaryCollation();
    }
    Storage storage = find(type);
    return storage != null && storage != LIST && storage != STRUCT;
  }

  /** The types of a nested vector's children; empty for a flat type. */
  public static List<DataType> childTypes(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(array.elementType());
    }
    if (type instanceof MapType map) {
      return List.of(new StructType().add("key", map.keyType()).add("value", map.valueType()));
    }
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).map(StructField::dataType).toList();
    }
    return List.of();
  }

  private static @Nullable Storage find(DataType type) {
    if (type instanceof IntegerType
        || type instanceof BooleanType
        || type instanceof DateType
        || type instanceof ShortType
        || type instanceof ByteType
        || type instanceof YearMonthIntervalType
        || type instanceof NullType) {
      return INT;
    }
    if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof DayTimeIntervalType) {
      return LONG;
    }
    if (type instanceof DoubleType || type instanceof FloatType) {
      return DOUBLE;
    }
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? LONG : INT128;
    }
    if (type instanceof StringType || type instanceof BinaryType) {
      return BYTES;
    }
    if (type instanceof ArrayType || type instanceof MapType) {
      return LIST;
    }
    return type instanceof StructType ? STRUCT : null;
  }
}
