package dev.longbow.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** One command of the command line. */
public interface Command {
  /** The word that picks this command. */
  String name();

  /** What follows the name, such as {@code [--backend gpu|cpu] PATH}. */
  String arguments();

  /** What the command does, in one short line. */
  String summary();

  /**
   * Runs the command and returns its exit status. The message of what it throws is shown to the
   * user; an {@link UsageException} is followed by the command's usage.
   *
   * @param spark starts a session with the plugin loaded, at the first call; the caller stops it
   */
  int run(List<String> arguments, Supplier<SparkSession> spark, PrintStream out) throws IOException;
}
