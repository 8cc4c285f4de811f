package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Storage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** The Arrow field that each Spark type is written as. */
final class ArrowTypes {
  static final long NO_DICTIONARY = -1;

  private ArrowTypes() {}

  static Field column(StructField column, long dictionaryId, Map<String, String> extra) {
    DictionaryEncoding encoding =
        dictionaryId == NO_DICTIONARY ? null : new DictionaryEncoding(dictionaryId, false, null);
    return field(column.name(), column.dataType(), true, encoding, extra);
  }

  private static Field field(
      String name,
      DataType type,
      boolean nullable,
      @Nullable DictionaryEncoding encoding,
      Map<String, String> extra) {
    Map<String, String> metadata = new HashMap<>(extra);
    metadata.putAll(TypeNotes.of(type));
    return new Field(name, new FieldType(nullable, of(type), encoding, metadata), children(type));
  }

  private static Field child(String name, DataType type, boolean nullable) {
    return field(name, type, nullable, null, Map.of());
  }

  private static List<Field> children(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(child("item", array.elementType(), true));
    }
    if (type instanceof MapType map) {
      List<Field> pair =
          List.of(child("key", map.keyType(), false), child("value", map.valueType(), true));
      return List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair));
    }
    return type instanceof StructType struct
        ? Arrays.stream(struct.fields()).map(f -> child(f.name(), f.dataType(), true)).toList()
        : List.of();
  }

  /** The bytes of one value of a flat type with a fixed size; zero for booleans and void. */
  static int width(DataType type) {
    if (type instanceof BooleanType || type instanceof NullType) {
      return 0;
    }
    return type instanceof DecimalType ? 16 : type.defaultSize();
  }

  static int depth(DataType type) {
    return 1 + Storage.childTypes(type).stream().mapToInt(ArrowTypes::depth).max().orElse(0);
  }

  private static ArrowType of(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    } else if (type instanceof BooleanType) {
      return ArrowType.Bool.INSTANCE;
    } else if (type instanceof NullType) {
      return ArrowType.Null.INSTANCE;
    } else if (type instanceof DateType) {
      return new ArrowType.Date(DateUnit.DAY);
    } else if (type instanceof TimestampType) {
      return new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
    } else if (type instanceof TimestampNTZType) {
      return new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
    } else if (type instanceof DayTimeIntervalType) {
      return new ArrowType.Duration(TimeUnit.MICROSECOND);
    }
    return switch (Storage.of(type)) {
      // Year-month intervals too: Polars refuses a file with Arrow's own type for them.
      case INT, LONG, INT128 -> new ArrowType.Int(8 * width(type), true);
      case DOUBLE ->
          new ArrowType.FloatingPoint(
              type instanceof FloatType
                  ? FloatingPointPrecision.SINGLE
                  : FloatingPointPrecision.DOUBLE);
      case BYTES ->
          type instanceof BinaryType ? ArrowType.Binary.INSTANCE : ArrowType.Utf8.INSTANCE;
      case LIST -> type instanceof MapType ? new ArrowType.Map(false) : ArrowType.List.INSTANCE;
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }
}
