package dev.longbow.it.parquet;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Writes a Parquet file with Spark; its schema, values and writer settings follow from a seed. */
final class RandomTable {
  private static final List<DataType> FLAT =
      Stream.of(
              "boolean",
              "tinyint",
              "smallint",
              "int",
              "bigint",
              "float",
              "double",
              "string",
              "binary",
              "date",
              "timestamp",
              "timestamp_ntz",
              "decimal(5,2)",
              "decimal(17,3)",
              "decimal(21,0)",
              "decimal(38,10)",
              "interval year to month",
              "interval day to second")
          .map(DataType::fromDDL)
          .toList();
  private static final double[] ODD_DOUBLES = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY};
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

  private final Random random;

  RandomTable(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  /** Returns the one file written. Its first column, {@code id}, counts the rows. */
  Path write(SparkSession spark, Path directory) throws IOException {
    StructType schema = new StructType().add("id", DataTypes.LongType, false);
    for (int column = 0; column < 10; column++) {
      schema = schema.add("c" + column, type(column < 7 ? 0 : 3), random.nextInt(5) > 0);
    }
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    spark.conf().set("spark.sql.session.timeZone", pick("UTC", "America/Los_Angeles"));
    spark.conf().set("spark.sql.parquet.writeLegacyFormat", pick("false", "false", "true"));
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", pick("CORRECTED", "LEGACY"));
    spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", pick("CORRECTED", "LEGACY"));
    String timestamps = pick("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS");
    spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
    spark
        .createDataFrame(rows(schema, 1 + random.nextInt(2500)), schema)
        .coalesce(1)
        .write()
        .option("compression", pick("none", "snappy", "gzip", "zstd", "lz4", "lz4_raw"))
        .option("parquet.writer.version", pick("v1", "v2"))
        .option("parquet.enable.dictionary", pick("true", "true", "false"))
        .option("parquet.dictionary.page.size", pick("600", "1000000"))
        .option("parquet.page.row.count.limit", pick("37", "300", "20000"))
        .option("parquet.page.size.row.check.min", "10")
        .option("parquet.block.size", pick("60000", "100000000"))
        .option("parquet.bloom.filter.enabled", pick("true", "false"))
        .option("parquet.bloom.filter.max.bytes", "4096")
        .parquet(directory.toString());
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private DataType type(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 1 -> new ArrayType(type(depth - 1), random.nextBoolean());
      case 2 -> new MapType(DataTypes.StringType, type(depth - 1), random.nextBoolean());
      case 3 ->
          new StructType()
              .add("a", type(depth - 1), random.nextBoolean())
              .add("b", type(depth - 1));
      default -> FLAT.get(random.nextInt(FLAT.size()));
    };
  }

  /** Columns differ in their nulls, runs and distinct values, which decide the encodings. */
  private List<Row> rows(StructType schema, int count) {
    Object[][] cells = new Object[count][schema.size()];
    for (int column = 0; column < schema.size(); column++) {
      StructField field = schema.fields()[column];
      double nulls = field.nullable() ? new double[] {0, 0.01, 0.4, 1}[random.nextInt(4)] : 0;
      double repeats = random.nextBoolean() ? 0 : 0.9;
      int distinct = 1 << random.nextInt(12);
      for (int row = 0; row < count; row++) {
        if (column == 0) {
          cells[row][column] = (long) row;
        } else if (row > 0 && random.nextDouble() < repeats) {
          cells[row][column] = cells[row - 1][column];
        } else if (random.nextDouble() >= nulls) {
          // Later rows bring new values, so that a dictionary overflows in mid-chunk.
          int choices = row < count / 2 ? Math.min(distinct, 8) : distinct;
          cells[row][column] =
              value(field.dataType(), new SplittableRandom(random.nextInt(choices)));
        }
      }
    }
    return Arrays.stream(cells).map(RowFactory::create).toList();
  }

  private static @Nullable Object value(DataType type, boolean nullable, SplittableRandom from) {
    return nullable && from.nextInt(4) == 0 ? null : value(type, from);
  }

  private static Object value(DataType type, SplittableRandom from) {
    if (type instanceof ArrayType array) {
      return CollectionConverters.asScala(
          Stream.generate(() -> value(array.elementType(), array.containsNull(), from))
              .limit(from.nextInt(5))
              .toList());
    }
    if (type instanceof MapType map) {
      Map<String, Object> entries = new HashMap<>();
      for (int i = from.nextInt(4); i > 0; i--) {
        entries.put("k" + i, value(map.valueType(), map.valueContainsNull(), from));
      }
      return CollectionConverters.asScala(entries);
    }
    if (type instanceof StructType struct) {
      return RowFactory.create(
          Arrays.stream(struct.fields())
              .map(field -> value(field.dataType(), field.nullable(), from))
              .toArray());
    }
    if (type instanceof DecimalType decimal) {
      BigInteger unscaled = new BigInteger(127, new Random(from.nextLong()));
      unscaled = unscaled.mod(BigInteger.TEN.pow(1 + from.nextInt(decimal.precision())));
      return new BigDecimal(from.nextBoolean() ? unscaled : unscaled.negate(), decimal.scale());
    }
    long bits = from.nextLong() >> from.nextInt(64);
    double real = from.nextInt(20) == 0 ? ODD_DOUBLES[from.nextInt(4)] : bits / 7.0;
    long day = from.nextLong(FIRST_DAY + 400, 60_000);
    Instant instant = Instant.ofEpochSecond(day * 86_400, from.nextLong(86_400_000_000L) * 1000);
    String text = "é€".repeat(from.nextInt(3) * from.nextInt(12)) + (bits % 5 == 0 ? "" : bits);
    return switch (type.typeName()) {
      case "boolean" -> bits > 0;
      case "byte" -> (byte) bits;
      case "short" -> (short) bits;
      case "integer" -> (int) bits;
      case "long" -> bits;
      case "float" -> (float) real;
      case "double" -> real;
      case "string" -> text;
      case "binary" -> BigInteger.valueOf(bits).toByteArray();
      case "date" -> LocalDate.ofEpochDay(day);
      case "timestamp" -> instant;
      case "timestamp_ntz" -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      case "interval year to month" -> Period.ofMonths((short) bits);
      default -> Duration.ofMillis((int) bits);
    };
  }
}
