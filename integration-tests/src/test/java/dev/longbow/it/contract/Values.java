package dev.longbow.it.contract;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.NullType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;
import static org.apache.spark.sql.types.DataTypes.createDayTimeIntervalType;
import static org.apache.spark.sql.types.DataTypes.createDecimalType;
import static org.apache.spark.sql.types.DataTypes.createMapType;
import static org.apache.spark.sql.types.DataTypes.createYearMonthIntervalType;

import dev.longbow.core.vector.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Catalyst's values: making them, and ordering them without the product's help. */
final class Values {
  static final List<DataType> KEY_TYPES =
      List.of(
          BooleanType,
          ByteType,
          ShortType,
          IntegerType,
          LongType,
          FloatType,
          DoubleType,
          DateType,
          TimestampType,
          TimestampNTZType,
          createYearMonthIntervalType(),
          createDayTimeIntervalType(),
          decimal(7, 2),
          decimal(18, 4),
          decimal(22, 3),
          decimal(38, 10),
          StringType,
          BinaryType,
          NullType);

  static final List<DataType> ALL_TYPES =
      Stream.concat(
              KEY_TYPES.stream(),
              Stream.of(
                  createArrayType(StringType),
                  createMapType(IntegerType, decimal(30, 2)),
                  new StructType().add("a", LongType).add("b", createArrayType(DoubleType))))
          .toList();

  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "A",
          "ab",
          "abc",
          "b",
          "a\0",
          "\0",
          " a ",
          "a%c",
          "a_c",
          "a\nc",
          "é",
          "aéc",
          "日本語",
          "\uFFFD",
          "😀",
          "a😀c",
          "12345678",
          "123456789",
          "0123456789abcdef",
          "0123456789abcdefg",
          "0123456789abcdefh",
          "abc".repeat(40));

  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(0xfff8000000000000L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MAX_VALUE,
    -Double.MAX_VALUE,
    Double.MIN_VALUE,
    Float.MAX_VALUE,
    0.1,
    -0.5,
    2.5,
    0x1p31,
    -0x1p31,
    0x1p63,
    -0x1p63,
    128,
    1e15
  };

  private Values() {}

  static DecimalType decimal(int precision, int scale) {
    return createDecimalType(precision, scale);
  }

  static UTF8String text(String value) {
    return UTF8String.fromString(value);
  }

  /** Not null, except of void. Small values repeat, and the type's limits are frequent. */
  static @Nullable Object random(DataType type, Random random) {
    if (type instanceof DecimalType decimal) {
      return Decimal.apply(
          new BigDecimal(unscaled(decimal, random), decimal.scale()),
          decimal.precision(),
          decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return new GenericArrayData(
          IntStream.range(0, random.nextInt(4))
              .mapToObj(i -> orNull(array.elementType(), random))
              .toArray());
    }
    if (type instanceof MapType map) {
      Object[] keys = IntStream.range(0, random.nextInt(3)).boxed().toArray();
      return new ArrayBasedMapData(
          new GenericArrayData(keys),
          new GenericArrayData(
              Stream.of(keys).map(key -> orNull(map.valueType(), random)).toArray()));
    }
    if (type instanceof StructType struct) {
      return new GenericInternalRow(
          Stream.of(struct.fields()).map(field -> orNull(field.dataType(), random)).toArray());
    }
    return switch (type.typeName()) {
      case "void" -> null;
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) integer(8, random);
      case "short" -> (short) integer(16, random);
      case "integer", "interval year to month" -> (int) integer(32, random);
      case "date" -> date(random);
      case "float" -> (float) floating(random);
      case "double" -> floating(random);
      case "string" -> text(string(random));
      case "binary" ->
          random.nextBoolean()
              ? text(string(random)).getBytes()
              : new byte[] {(byte) integer(8, random), -1};
      default -> integer(64, random);
    };
  }

  static @Nullable Object orNull(DataType type, Random random) {
    return random.nextInt(7) == 0 ? null : random(type, random);
  }

  private static long integer(int bits, Random random) {
    long max = -1L >>> (65 - bits);
    return switch (random.nextInt(8)) {
      case 0 -> max - random.nextInt(2);
      case 1 -> -max - random.nextInt(2);
      case 2, 3 -> random.nextLong() >> (64 - bits + random.nextInt(bits));
      default -> random.nextInt(9) - 4;
    };
  }

  private static int date(Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> (int) integer(32, random);
      case 1 -> random.nextInt(4_000_000) - 1_000_000;
      case 2, 3 ->
          (int) LocalDate.of(1500 + 100 * random.nextInt(8), 3, 1).toEpochDay() - random.nextInt(2);
      default -> random.nextInt(9) - 4;
    };
  }

  private static double floating(Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> DOUBLES[random.nextInt(DOUBLES.length)];
      case 1 -> random.nextGaussian() * 1000;
      default -> random.nextInt(9) - 4;
    };
  }

  private static String string(Random random) {
    String text = TEXTS.get(random.nextInt(TEXTS.size()));
    return random.nextInt(3) == 0 ? text + TEXTS.get(random.nextInt(TEXTS.size())) : text;
  }

  private static BigInteger unscaled(DecimalType type, Random random) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    BigInteger magnitude =
        switch (random.nextInt(8)) {
          case 0 -> limit.subtract(BigInteger.ONE);
          case 1, 2 -> new BigInteger(1 + random.nextInt(limit.bitLength()), random);
          case 3 ->
              BigInteger.TEN.pow(random.nextInt(type.precision())).multiply(BigInteger.valueOf(5));
          case 4 -> BigInteger.ONE.shiftLeft(63 + random.nextInt(2));
          default -> BigInteger.valueOf(random.nextInt(4));
        };
    return random.nextBoolean() ? magnitude.mod(limit) : magnitude.mod(limit).negate();
  }

  /** Spark's order of two values of a key type. */
  static int compare(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    if (left instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().compareTo(((Decimal) right).toJavaBigDecimal());
    }
    if (left instanceof UTF8String text) {
      return Arrays.compareUnsigned(text.getBytes(), ((UTF8String) right).getBytes());
    }
    if (left instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) right);
    }
    if (left instanceof Boolean flag) {
      return flag.compareTo((Boolean) right);
    }
    return Long.compare(((Number) left).longValue(), ((Number) right).longValue());
  }

  /** A copy that has a meaningful {@code equals}, under which -0.0 is not 0.0. */
  static @Nullable Object plain(@Nullable Object value, DataType type) {
    if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().setScale(((DecimalType) type).scale());
    }
    if (value instanceof UTF8String text) {
      return text.isValid() ? "'" + text + "'" : plain(text.getBytes(), BinaryType);
    }
    if (value instanceof byte[] bytes) {
      return "x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof ArrayData array) {
      DataType element = ((ArrayType) type).elementType();
      return IntStream.range(0, array.numElements())
          .mapToObj(i -> array.isNullAt(i) ? null : plain(array.get(i, element), element))
          .toList();
    }
    if (value instanceof MapData map) {
      return Arrays.asList(
          plain(map.keyArray(), createArrayType(((MapType) type).keyType())),
          plain(map.valueArray(), createArrayType(((MapType) type).valueType())));
    }
    if (value instanceof InternalRow row) {
      List<DataType> fields = Storage.childTypes(type);
      return IntStream.range(0, fields.size())
          .mapToObj(i -> row.isNullAt(i) ? null : plain(row.get(i, fields.get(i)), fields.get(i)))
          .toList();
    }
    return value;
  }
}
