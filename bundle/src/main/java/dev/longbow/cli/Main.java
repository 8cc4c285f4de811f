package dev.longbow.cli;

import dev.longbow.LongbowPlugin;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.SparkSession;

/** The command line: {@code bin/longbow ...}, or {@code spark-submit longbow.jar ...}. */
public final class Main {
  private static final List<Command> COMMANDS =
      List.of(
          new DemoCommand(),
          new SqlCommand(),
          new InspectCommand(),
          new IndexCommand(),
          new DoctorCommand());
  private static final Set<String> HELP = Set.of("help", "--help", "-h");
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private Main() {}

  public static void main(String[] arguments) {
    int status;
    try {
      status = run(List.of(arguments), Main::session, System.out, System.err);
    } finally {
      SparkSession.getDefaultSession().foreach(Main::stop);
    }
    // A cluster manager takes even exit(0) for a driver that died.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Runs one command line and returns its exit status. */
  public static int run(
      List<String> line, Supplier<SparkSession> spark, PrintStream out, PrintStream err) {
    if (line.isEmpty() || HELP.contains(line.get(0))) {
      (line.isEmpty() ? err : out).print(help());
      return line.isEmpty() ? MISUSED : 0;
    }
    Command command =
        COMMANDS.stream().filter(c -> c.name().equals(line.get(0))).findAny().orElse(null);
    if (command == null) {
      err.println("longbow: there is no command '" + line.get(0) + "'; try 'longbow help'");
      return MISUSED;
    }
    List<String> arguments = line.subList(1, line.size());
    if (arguments.contains("--help")) {
      out.println("usage: longbow " + usage(command) + "\n" + command.summary());
      return 0;
    }
    try {
      return command.run(arguments, spark, out);
    } catch (UsageException e) {
      err.println("longbow: " + e.getMessage() + "; usage: longbow " + usage(command));
      return MISUSED;
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (System.getenv("LONGBOW_DEBUG") != null) {
        e.printStackTrace(err);
      }
      err.println("longbow: " + describe(e));
      return FAILED;
    }
  }

  /** The cause in one line, without the wrappers that Spark puts around a task's failure. */
  private static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    String message = failure.getMessage();
    boolean isWrapper =
        failure instanceof SparkThrowable spark
            ? spark.getCondition() == null || spark.isInternalError()
            : cause != null && (message == null || message.equals(cause.toString()));
    if (cause != null && isWrapper) {
      return describe(cause);
    }
    return message == null ? failure.toString() : message.strip().lines().findFirst().orElse("");
  }

  private static String help() {
    StringBuilder text = new StringBuilder("usage: longbow COMMAND [ARGUMENTS]\n");
    for (Command command : COMMANDS) {
      text.append("\n  ").append(usage(command)).append("\n      ").append(command.summary());
    }
    return text.append("\n\nWith LONGBOW_DEBUG set, a failure shows its stack trace.\n").toString();
  }

  private static String usage(Command command) {
    return (command.name() + " " + command.arguments()).strip();
  }

  private static SparkSession session() {
    SparkConf conf = new SparkConf();
    String ours = LongbowPlugin.class.getName();
    String theirs = conf.get("spark.plugins", "");
    if (!theirs.contains(ours)) {
      conf.set("spark.plugins", theirs.isBlank() ? ours : theirs + "," + ours);
    }
    conf.setIfMissing("spark.master", "local[*]").setIfMissing("spark.app.name", "longbow");
    return SparkSession.builder().config(conf).getOrCreate();
  }

  private static SparkSession stop(SparkSession session) {
    session.stop();
    return session;
  }
}
