package dev.longbow.cli;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Checks a cluster: what its executors have, and that Longbow gives Spark's answers on them. */
final class DoctorCommand implements Command {
  @Override
  public String name() {
    return "doctor";
  }

  @Override
  public String arguments() {
    return "[--backend gpu|cpu] [--dir DIRECTORY]";
  }

  @Override
  public String summary() {
    return "Reports what each executor has, and compares a set of queries with Spark's answers.";
  }

  @Override
  public int run(List<String> line, Supplier<SparkSession> sessions, PrintStream out)
      throws IOException {
    String backend = null;
    String directory = null;
    for (Arguments arguments = new Arguments(line); arguments.hasNext(); ) {
      String option = arguments.next();
      switch (option) {
        case "--backend" -> backend = arguments.valueOf(option);
        case "--dir" -> directory = arguments.valueOf(option);
        default -> throw new UsageException("there is no option " + option);
      }
    }
    if (backend != null && !Set.of("gpu", "cpu").contains(backend)) {
      throw new UsageException("--backend takes gpu or cpu, not " + backend);
    }
    SparkSession spark = sessions.get();
    if (backend == null) {
      backend = spark.conf().get("spark.longbow.backend", "auto").toLowerCase(Locale.ROOT);
    }
    int problems = reportExecutors(spark, backend, out);
    if (problems == 0) {
      if (directory == null) {
        directory =
            spark.sparkContext().isLocal()
                ? "file:" + new File(System.getProperty("java.io.tmpdir")).getAbsolutePath()
                : spark.conf().get("spark.sql.warehouse.dir");
      }
      problems =
          new DoctorQueries(spark, backend, out)
              .compareIn(new Path(directory, "longbow-doctor-" + UUID.randomUUID()));
    }
    out.println(problems == 0 ? "\nAll is well." : "\nProblems found: " + problems);
    return problems == 0 ? 0 : 1;
  }

  /** Returns the number of problems. */
  private static int reportExecutors(SparkSession spark, String backend, PrintStream out) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    out.println(
        "Driver: Spark "
            + spark.version()
            + ", Java "
            + Runtime.version()
            + ", master "
            + context.master()
            + ", back end "
            + backend);
    List<DoctorExecutor> executors = DoctorExecutor.visitAll(context, !backend.equals("cpu"));
    int problems = 0;
    for (DoctorExecutor executor : executors) {
      out.print(executor.text());
      for (String problem : executor.problems(spark.version(), backend.equals("gpu"))) {
        out.println("  PROBLEM  " + problem);
        problems++;
      }
    }
    // On a cluster the tracker counts the driver too.
    int known =
        context.sc().statusTracker().getExecutorInfos().length - (context.isLocal() ? 0 : 1);
    if (known > executors.size()) {
      out.println(
          "\n"
              + (known - executors.size())
              + " of "
              + known
              + " executors got no task, and are not checked.");
    }
    return problems;
  }
}
