package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.unsafe.types.UTF8String;

/** Boxes a stored value as Catalyst does for its type. */
final class CatalystValues {
  private CatalystValues() {}

  static Object ofLong(DataType type, long value) {
    if (type instanceof DecimalType decimal) {
      return ofUnscaled(decimal, BigInteger.valueOf(value));
    }
    if (Storage.of(type) == Storage.LONG) {
      return value;
    }
    if (type instanceof BooleanType) {
      return value != 0;
    }
    if (type instanceof ByteType) {
      return (byte) value;
    }
    if (type instanceof ShortType) {
      return (short) value;
    }
    return (int) value;
  }

  static Object ofDouble(DataType type, double value) {
    if (type instanceof FloatType) {
      return (float) value;
    }
    return value;
  }

  static Object ofBytes(DataType type, byte[] value) {
    return type instanceof BinaryType ? value : UTF8String.fromBytes(value);
  }

  /** Throws {@link ArithmeticException} if the value has too many digits. */
  static Decimal ofUnscaled(DecimalType type, BigInteger unscaled) {
    return Decimal.apply(new BigDecimal(unscaled, type.scale()), type.precision(), type.scale());
  }
}
