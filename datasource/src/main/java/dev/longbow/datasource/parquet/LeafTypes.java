package dev.longbow.datasource.parquet;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** The Spark type of each primitive Parquet type. */
final class LeafTypes {
  /** A Spark type, and the way to it from the stored values. */
  record Mapping(DataType type, Conversion conversion) {}

  private LeafTypes() {}

  /** An element's annotation under its older name where it has one; empty if it has none. */
  static String annotation(SchemaElement element) {
    LogicalType logical = element.logicalType;
    if (logical == null || logical.getSetField() == null) {
      ConvertedType converted = element.converted_type;
      return converted == null ? "" : converted.name();
    }
    if (logical.isSetINTEGER()) {
      return (logical.getINTEGER().isSigned ? "INT_" : "UINT_") + logical.getINTEGER().bitWidth;
    }
    if (logical.isSetTIMESTAMP()) {
      return "TIMESTAMP_" + logical.getTIMESTAMP().unit.getSetField();
    }
    return logical.isSetSTRING() ? "UTF8" : logical.getSetField().name();
  }

  static int width(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case BYTE_ARRAY -> 0;
      case FIXED_LEN_BYTE_ARRAY -> {
        Damage.unless(element.type_length > 0, "a fixed-length column has no length");
        yield element.type_length;
      }
    };
  }

  /** Null if Spark has no such type. */
  static @Nullable Mapping of(SchemaElement element) {
    String annotation = annotation(element);
    if (annotation.equals("DECIMAL")) {
      return decimal(element);
    }
    return switch (element.type) {
      case BOOLEAN -> new Mapping(DataTypes.BooleanType, Conversion.BOOLEAN);
      case FLOAT -> new Mapping(DataTypes.FloatType, Conversion.FLOAT);
      case DOUBLE -> new Mapping(DataTypes.DoubleType, Conversion.DOUBLE);
      case INT96 -> new Mapping(DataTypes.TimestampType, Conversion.INT96);
      case INT32 -> int32(annotation);
      case INT64 -> int64(annotation, element.logicalType);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(annotation, width(element));
    };
  }

  private static @Nullable Mapping int32(String annotation) {
    return switch (annotation) {
      case "", "INT_32" -> new Mapping(DataTypes.IntegerType, Conversion.INT32);
      case "INT_8" -> new Mapping(DataTypes.ByteType, Conversion.INT8);
      case "INT_16", "UINT_8" -> new Mapping(DataTypes.ShortType, Conversion.INT16);
      case "UINT_16" -> new Mapping(DataTypes.IntegerType, Conversion.INT32);
      case "UINT_32" -> new Mapping(DataTypes.LongType, Conversion.UINT32);
      case "DATE" -> new Mapping(DataTypes.DateType, Conversion.INT32);
      case "UNKNOWN" -> new Mapping(DataTypes.NullType, Conversion.INT32);
      default -> null;
    };
  }

  private static @Nullable Mapping int64(String annotation, @Nullable LogicalType logical) {
    TimestampType stamp =
        logical != null && logical.isSetTIMESTAMP() ? logical.getTIMESTAMP() : null;
    DataType timestamp =
        stamp == null || stamp.isAdjustedToUTC
            ? DataTypes.TimestampType
            : DataTypes.TimestampNTZType;
    return switch (annotation) {
      case "", "INT_64" -> new Mapping(DataTypes.LongType, Conversion.INT64);
      case "UINT_64" -> new Mapping(new DecimalType(20, 0), Conversion.UINT64);
      case "TIMESTAMP_MILLIS" -> new Mapping(timestamp, Conversion.MILLIS);
      case "TIMESTAMP_MICROS" -> new Mapping(timestamp, Conversion.INT64);
      case "TIMESTAMP_NANOS" -> new Mapping(timestamp, Conversion.NANOS);
      default -> null;
    };
  }

  private static @Nullable Mapping bytes(String annotation, int width) {
    return switch (annotation) {
      case "UTF8", "ENUM", "JSON" -> new Mapping(DataTypes.StringType, Conversion.BYTES);
      case "", "BSON", "UUID" -> new Mapping(DataTypes.BinaryType, Conversion.BYTES);
      case "FLOAT16" -> width == 2 ? new Mapping(DataTypes.FloatType, Conversion.FLOAT16) : null;
      default -> null;
    };
  }

  private static @Nullable Mapping decimal(SchemaElement element) {
    boolean logical = element.isSetLogicalType() && element.logicalType.isSetDECIMAL();
    int precision = logical ? element.logicalType.getDECIMAL().precision : element.precision;
    int scale = logical ? element.logicalType.getDECIMAL().scale : element.scale;
    boolean integer = element.type == Type.INT32 || element.type == Type.INT64;
    int most = integer ? Decimal.MAX_LONG_DIGITS() : DecimalType.MAX_PRECISION();
    if (precision < 1 || precision > most || scale < 0 || scale > precision) {
      return null;
    }
    DataType type = new DecimalType(precision, scale);
    return switch (element.type) {
      case INT32 -> new Mapping(type, Conversion.INT32_AS_LONG);
      case INT64 -> new Mapping(type, Conversion.INT64);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new Mapping(type, Conversion.DECIMAL);
      default -> null;
    };
  }
}
