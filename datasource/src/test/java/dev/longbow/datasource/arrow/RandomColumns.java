package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Seeded columns of every type that can be written. */
final class RandomColumns {
  private static final List<String> TYPES =
      List.of(
          "string",
          "binary",
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal(9,2)",
          "decimal(18,18)",
          "decimal(38,5)",
          "date",
          "timestamp",
          "timestamp_ntz",
          "interval year to month",
          "interval month",
          "interval day to second",
          "interval hour to minute",
          "void",
          "string collate utf8_lcase",
          "array<string>",
          "array<array<decimal(20,0)>>",
          "map<string,array<int>>",
          "struct<a:boolean,b:struct<c:string,d:array<struct<e:double,f:interval year>>>>");

  private static final List<DataType> PARSED = TYPES.stream().map(DataType::fromDDL).toList();

  private RandomColumns() {}

  /** The first column holds strings and the second binary values. */
  static List<Vector> ofEveryType(Random random, int rows) {
    List<Vector> columns = new ArrayList<>();
    for (DataType type : PARSED) {
      double nulls = new double[] {0, 0, 0.2, 0.2, 1}[random.nextInt(5)];
      columns.add(Tables.vector(type, rows, row -> value(random, type, nulls)));
    }
    return columns;
  }

  private static @Nullable Object value(Random random, DataType type, double nulls) {
    if (type instanceof NullType || random.nextDouble() < nulls) {
      return null;
    } else if (type instanceof DecimalType decimal) {
      BigInteger size = new BigInteger(130, random).mod(BigInteger.TEN.pow(decimal.precision()));
      return CatalystValues.ofUnscaled(decimal, random.nextBoolean() ? size : size.negate());
    } else if (type instanceof MapType map) {
      int size = random.nextInt(3);
      Object[] keys =
          IntStream.range(0, size).mapToObj(i -> UTF8String.fromString("k" + i)).toArray();
      return new ArrayBasedMapData(
          new GenericArrayData(keys), array(random, map.valueType(), size, nulls));
    }
    double[] special = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY};
    return switch (Storage.of(type)) {
      case INT ->
          CatalystValues.ofLong(
              type, type instanceof BooleanType ? random.nextInt(2) : random.nextInt());
      case LONG, INT128 -> random.nextLong() >> 12;
      case DOUBLE ->
          CatalystValues.ofDouble(
              type, random.nextInt(8) == 0 ? special[random.nextInt(4)] : random.nextGaussian());
      case BYTES -> UTF8String.fromString(text(random));
      case LIST -> array(random, ((ArrayType) type).elementType(), random.nextInt(4), nulls);
      case STRUCT ->
          new GenericInternalRow(
              Storage.childTypes(type).stream()
                  .map(field -> value(random, field, nulls))
                  .toArray());
    };
  }

  private static ArrayData array(Random random, DataType element, int size, double nulls) {
    return new GenericArrayData(
        Stream.generate(() -> value(random, element, nulls)).limit(size).toArray());
  }

  private static String text(Random random) {
    int length = new int[] {0, 1, 2, 7, 8, 9, 17, 150}[random.nextInt(8)];
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, 7).forEach(letter -> text.append("aaaa\0é中".charAt(letter)));
    return text.toString();
  }
}
