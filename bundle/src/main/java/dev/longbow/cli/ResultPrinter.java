package dev.longbow.cli;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Console;

/** Prints a result as {@code Dataset.show} does, but to a given stream. */
final class ResultPrinter {
  private ResultPrinter() {}

  static void show(Dataset<Row> result, int maxRows, PrintStream out) {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    Console.withOut(
        new PrintStream(shown, true, StandardCharsets.UTF_8),
        () -> {
          result.show(maxRows, false);
          return result;
        });
    out.println(shown.toString(StandardCharsets.UTF_8).stripTrailing());
  }
}
