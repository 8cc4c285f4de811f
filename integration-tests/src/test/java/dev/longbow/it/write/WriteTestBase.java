package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.cli.Main;
import dev.longbow.it.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;

/** A session, a table directory that does not exist yet, and short ways to use them. */
abstract class WriteTestBase {
  final SparkSession spark = Sessions.fresh();
  @TempDir Path temp;

  String table() {
    return temp.resolve("table").toString();
  }

  /** Rows with an {@code id} and its remainder {@code p} by three, in two partitions. */
  Dataset<Row> ids(long from, long to) {
    return spark.range(from, to, 1, 2).selectExpr("id", "int(id % 3) AS p");
  }

  static DataFrameWriter<Row> write(Dataset<Row> rows) {
    return rows.write().format("longbow");
  }

  Dataset<Row> read() {
    return spark.read().format("longbow").load(table());
  }

  Dataset<Row> read(String pattern) {
    return spark.read().format("longbow").option("pattern", pattern).load(table());
  }

  static List<Long> idsOf(Dataset<Row> rows) {
    return rows.select("id").collectAsList().stream().map(r -> r.getLong(0)).sorted().toList();
  }

  /** Each row as text, in a fixed order. */
  static List<String> textOf(Dataset<Row> rows) {
    return rows.selectExpr("string(struct(*))").collectAsList().stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }

  /** Runs a command line that must succeed, and returns what it prints. */
  String longbow(String... line) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes, true, StandardCharsets.UTF_8);
    int status = Main.run(List.of(line), () -> spark, out, out);
    String printed = bytes.toString(StandardCharsets.UTF_8);
    assertThat(status).as(printed).isZero();
    return printed;
  }

  /** Every file in the table's directory, hidden ones too, but for markers and checksums. */
  List<String> files() {
    Path root = Path.of(table());
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString())
          .filter(name -> !name.equals("_SUCCESS") && !name.endsWith(".crc"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
