package dev.longbow.datasource.schema;

import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The changes of a flat type that lose no value and keep the values' order. */
public final class Widening {
  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
  private static final int[] INTEGER_DIGITS = {3, 5, 10, 19};

  private Widening() {}

  /** Whether a file's values of one type can be read as the other. */
  public static boolean allows(DataType from, DataType to) {
    return (isBytes(from) && isBytes(to)) || to.equals(common(from, to));
  }

  /** The narrowest type that holds the values of both, if there is one. */
  static @Nullable DataType common(DataType left, DataType right) {
    DataType wider = toward(left, right);
    return wider != null ? wider : toward(right, left);
  }

  private static @Nullable DataType toward(DataType narrow, DataType wide) {
    int rank = INTEGERS.indexOf(narrow);
    if (narrow.equals(wide)
        || narrow instanceof NullType
        || (rank >= 0 && rank < INTEGERS.indexOf(wide))
        || (narrow instanceof FloatType && wide instanceof DoubleType)
        || (narrow instanceof DateType && wide instanceof TimestampNTZType)) {
      return wide;
    }
    if (rank >= 0 && isFloating(wide) && !(narrow instanceof LongType)) {
      return narrow instanceof IntegerType ? DataTypes.DoubleType : wide;
    }
    if (wide instanceof DecimalType decimal) {
      if (narrow instanceof DecimalType other) {
        return holding(decimal, other.precision() - other.scale(), other.scale());
      }
      return rank >= 0 ? holding(decimal, INTEGER_DIGITS[rank], 0) : null;
    }
    return null;
  }

  private static @Nullable DataType holding(DecimalType type, int wholeDigits, int fractionDigits) {
    int scale = Math.max(type.scale(), fractionDigits);
    int precision = Math.max(type.precision() - type.scale(), wholeDigits) + scale;
    return precision <= DecimalType.MAX_PRECISION() ? new DecimalType(precision, scale) : null;
  }

  /** A Catalyst value as one of a type that {@link #allows} permits. */
  static Object value(Object value, DataType to) {
    if (to instanceof DecimalType decimal) {
      BigDecimal number =
          value instanceof Decimal other
              ? other.toJavaBigDecimal()
              : BigDecimal.valueOf(((Number) value).longValue());
      return Decimal.apply(number, decimal.precision(), decimal.scale());
    }
    if (value instanceof Number number) {
      return number(number, to);
    }
    if (value instanceof byte[] bytes && to instanceof StringType) {
      return UTF8String.fromBytes(bytes);
    }
    return value instanceof UTF8String text && to instanceof BinaryType ? text.getBytes() : value;
  }

  private static Object number(Number number, DataType to) {
    if (to instanceof ShortType) {
      return number.shortValue();
    }
    if (to instanceof IntegerType) {
      return number.intValue();
    }
    if (to instanceof FloatType) {
      return number.floatValue();
    }
    if (to instanceof DoubleType) {
      return number.doubleValue();
    }
    return to instanceof TimestampNTZType
        ? Math.multiplyExact(number.longValue(), DateTimeConstants.MICROS_PER_DAY)
        : number.longValue();
  }

  public static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  private static boolean isBytes(DataType type) {
    return type instanceof StringType || type instanceof BinaryType;
  }
}
