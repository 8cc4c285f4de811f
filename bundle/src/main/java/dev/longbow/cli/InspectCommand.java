package dev.longbow.cli;

import dev.longbow.datasource.inspect.Inspection;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** {@code longbow inspect}. */
final class InspectCommand implements Command {
  @Override
  public String name() {
    return "inspect";
  }

  @Override
  public String arguments() {
    return TableArguments.USAGE;
  }

  @Override
  public String summary() {
    return "Shows a table's files, columns and statistics, and how well its layout prunes.";
  }

  @Override
  public int run(List<String> arguments, Supplier<SparkSession> spark, PrintStream out)
      throws IOException {
    Map<String, String> options = TableArguments.parse(arguments);
    SparkSession.setActiveSession(spark.get());
    Inspection.of(options).forEach(out::println);
    return 0;
  }
}
