package dev.longbow.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.cli.Main;
import dev.longbow.it.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** What one command line printed and returned. */
record Invocation(int status, String out, String err) {
  static Invocation of(String... line) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    SparkSession spark = Sessions.fresh();
    int status =
        Main.run(
            List.of(line),
            () -> spark,
            new PrintStream(out, true, StandardCharsets.UTF_8),
            new PrintStream(err, true, StandardCharsets.UTF_8));
    return new Invocation(
        status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** The output of a command line that must succeed. */
  static String outputOf(String... line) {
    Invocation invocation = of(line);
    assertThat(invocation.err()).isEmpty();
    assertThat(invocation.status()).isZero();
    return invocation.out();
  }
}
