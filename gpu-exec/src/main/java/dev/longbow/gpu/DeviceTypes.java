package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.HostColumnVector;
import ai.rapids.cudf.Scalar;
import dev.longbow.core.vector.Storage;
import java.math.BigInteger;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Spark's types on the device. As on the host, a column's form follows from its {@link Storage}, so
 * cuDF sees plain integers where Spark has dates or decimals, and applies no rules of its own.
 */
final class DeviceTypes {
  /** cuDF has no 128-bit integer, but this behaves as one. */
  static final DType INT128 = DType.create(DType.DTypeEnum.DECIMAL128, 0);

  private DeviceTypes() {}

  static DType of(DataType type) {
    return type instanceof BooleanType ? DType.BOOL8 : stored(type);
  }

  /** The type whose bytes are those of the host's vector. */
  static DType stored(DataType type) {
    return switch (Storage.of(type)) {
      case INT -> DType.INT32;
      case LONG -> DType.INT64;
      case DOUBLE -> DType.FLOAT64;
      case INT128 -> INT128;
      case BYTES -> DType.STRING;
      case LIST, STRUCT ->
          throw new IllegalArgumentException("The GPU holds no " + type.catalogString());
    };
  }

  /** A column of no rows, which the caller closes. */
  static ColumnVector empty(DataType type) {
    return ColumnVector.empty(new HostColumnVector.BasicType(true, of(type)));
  }

  /** A Catalyst value as a scalar, which the caller closes. */
  static Scalar scalar(@Nullable Object value, DataType type) {
    if (value == null) {
      return Scalar.fromNull(of(type));
    }
    if (value instanceof Boolean flag) {
      return Scalar.fromBool(flag.booleanValue());
    }
    if (value instanceof UTF8String text) {
      return Scalar.fromUTF8String(text.getBytes());
    }
    if (value instanceof byte[] bytes) {
      return Scalar.fromUTF8String(bytes);
    }
    if (value instanceof Decimal decimal) {
      return integer(
          decimal.toJavaBigDecimal().setScale(((DecimalType) type).scale()).unscaledValue(),
          of(type));
    }
    Number number = (Number) value;
    return Storage.of(type) == Storage.DOUBLE
        ? Scalar.fromDouble(number.doubleValue())
        : integer(BigInteger.valueOf(number.longValue()), of(type));
  }

  /** An integer as a scalar of a numeric type, which the caller closes. */
  static Scalar integer(BigInteger value, DType type) {
    return switch (type.getTypeId()) {
      case INT8 -> Scalar.fromByte(value.byteValueExact());
      case INT32 -> Scalar.fromInt(value.intValueExact());
      case INT64 -> Scalar.fromLong(value.longValueExact());
      case FLOAT64 -> Scalar.fromDouble(value.doubleValue());
      case DECIMAL128 -> Scalar.fromDecimal(0, value);
      default -> throw new IllegalArgumentException(type + " is not a number");
    };
  }
}
