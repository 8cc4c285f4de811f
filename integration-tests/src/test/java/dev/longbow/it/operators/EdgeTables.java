package dev.longbow.it.operators;

import dev.longbow.it.Sessions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded tables full of edge values, written once as Arrow. {@code t} and {@code u} have the same
 * columns, {@code id} being unique; {@code e} is empty.
 */
final class EdgeTables {
  private static final String SCHEMA =
      "id int, k int, g smallint, y tinyint, i int, l bigint, f float, d double, b boolean, s string,"
          + " c string, x binary, m decimal(9,2), w decimal(30,4), day date, ts timestamp,"
          + " arr array<int>, rec struct<a:int,s:string>, kv map<string,int>";
  private static final List<String> STRINGS =
      List.of(
          "",
          " ",
          "a",
          "A",
          "ab",
          "abc",
          "a_c%",
          "é",
          "日本語",
          "a\0",
          "12",
          "sevench",
          "eightchr",
          "https://example.org/a/long/shared/prefix/1",
          "https://example.org/a/long/shared/prefix/2");
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          1.5,
          -2.25,
          1024.0);
  private static final Path DIRECTORY = write();

  private EdgeTables() {}

  /** A fresh session with the tables as views. */
  static SparkSession session() {
    SparkSession spark = Sessions.fresh();
    for (String table : List.of("t", "u")) {
      spark
          .read()
          .format("longbow")
          .load(DIRECTORY.resolve(table).toString())
          .createOrReplaceTempView(table);
    }
    spark.sql("create temporary view e as select * from u where k + id < -1000");
    return spark;
  }

  private static Path write() {
    try {
      Path directory =
          Files.createTempDirectory(Files.createDirectories(Path.of("target")), "edge")
              .toAbsolutePath();
      write(directory.resolve("t"), 12_000, 1);
      write(directory.resolve("u"), 700, 2);
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Path path, int rows, long seed) {
    Random random = new Random(seed);
    Sessions.fresh()
        .createDataFrame(
            IntStream.range(0, rows).mapToObj(id -> row(id, random)).toList(),
            StructType.fromDDL(SCHEMA))
        .write()
        .format("longbow")
        .option("batchRows", 1500)
        .option("dictionaryColumns", "c")
        .save(path.toString());
  }

  private static Row row(int id, Random random) {
    Object[] values = {
      id,
      random.nextInt(900),
      (short) (random.nextInt(7) - 2),
      (byte) random.nextInt(),
      pick(
          random,
          List.of(
              0,
              1,
              -1,
              Integer.MAX_VALUE,
              Integer.MIN_VALUE,
              random.nextInt(100),
              random.nextInt())),
      pick(
          random,
          List.of(
              0L, -1L, Long.MAX_VALUE, Long.MIN_VALUE, random.nextLong(100), random.nextLong())),
      random.nextBoolean() ? pick(random, DOUBLES).floatValue() : random.nextInt(50) / 4f,
      random.nextBoolean() ? pick(random, DOUBLES) : random.nextInt(2000) / 8d,
      random.nextBoolean(),
      pick(random, STRINGS) + (random.nextBoolean() ? "" : random.nextInt(40)),
      pick(random, STRINGS),
      new byte[] {(byte) (random.nextInt(4) * 80)},
      BigDecimal.valueOf(
          pick(random, List.of(0, 999_999_999, -999_999_999, random.nextInt(5000))), 2),
      new BigDecimal(
          random.nextBoolean()
              ? BigInteger.valueOf(random.nextInt(99) - 9)
              : new BigInteger(98, random).subtract(BigInteger.ONE.shiftLeft(97)),
          4),
      java.sql.Date.valueOf(LocalDate.ofEpochDay(random.nextInt(30) * 997L - 9000)),
      java.sql.Timestamp.from(
          Instant.ofEpochMilli(random.nextInt(500) * 7_777_777_777L - 1_000_000_000_000L)),
      random.ints(random.nextInt(4), 0, 9).mapToObj(item -> item == 8 ? null : item).toList(),
      RowFactory.create(random.nextBoolean() ? null : random.nextInt(5), pick(random, STRINGS)),
      random.nextBoolean() ? Map.of() : Map.of(pick(random, STRINGS), id)
    };
    for (int column = 1; column < values.length; column++) {
      values[column] = random.nextInt(9) == 0 ? null : values[column];
    }
    return RowFactory.create(values);
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
