package dev.longbow.cli;

import dev.longbow.datasource.index.Indexer;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** {@code longbow index}. */
final class IndexCommand implements Command {
  @Override
  public String name() {
    return "index";
  }

  @Override
  public String arguments() {
    return TableArguments.USAGE;
  }

  @Override
  public String summary() {
    return "Computes statistics for files that have none, into a sidecar beside them.";
  }

  @Override
  public int run(List<String> arguments, Supplier<SparkSession> spark, PrintStream out)
      throws IOException {
    Map<String, String> options = TableArguments.parse(arguments);
    SparkSession.setActiveSession(spark.get());
    Indexer.Outcome outcome = Indexer.run(options);
    out.printf(
        "%s: %d files added, %d kept, %d dropped%n",
        outcome.path(), outcome.added(), outcome.kept(), outcome.dropped());
    return 0;
  }
}
