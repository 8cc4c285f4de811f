package dev.longbow.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Makes a small star schema and shows each query's plan, result and time beside Spark alone. */
final class DemoCommand implements Command {
  private static final int DEFAULT_ROWS = 4_000_000;
  private static final int RUNS = 3;

  private record Step(String title, String sql) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(
              "Every column: the whole table is read",
              "select max(day), max(shop), max(product), sum(quantity), sum(cents) from sales"),
          new Step("Column pruning: only `cents` is read", "select sum(cents) from sales"),
          new Step(
              "Min/max: files and batches that hold no day of that week are skipped",
              "select sum(cents) from sales where day between '2024-03-04' and '2024-03-10'"),
          new Step(
              "Virtual columns: `year` and `region` are in the names, so one file is opened",
              """
              select sum(cents) from sales where day between '2024-03-04' and '2024-03-10'
              and year = 2024 and region = 'west'"""),
          new Step(
              "A join: the scan, both joins and the aggregate pass columns along",
              """
              select city, sum(cents) as cents
              from sales join shops using (shop) join products using (product)
              where category = 'bows' group by city order by city"""),
          new Step(
              "Top-N per group, without sorting the table: each shop's three largest sales",
              """
              select place, count(*) as sales, min(cents) as smallest from (
                select cents, row_number() over (partition by shop order by cents desc) as place
                from sales)
              where place <= 3 group by place order by place"""));

  private record Run(Dataset<Row> query, List<Row> rows, long millis) {}

  @Override
  public String name() {
    return "demo";
  }

  @Override
  public String arguments() {
    return "[--rows N] [NEW_DIRECTORY]";
  }

  @Override
  public String summary() {
    return "Show skipping, a join and a top-N beside Spark alone; the data stays if you name a place.";
  }

  @Override
  public int run(List<String> arguments, Supplier<SparkSession> spark, PrintStream out)
      throws IOException {
    int rows = DEFAULT_ROWS;
    List<String> directories = new ArrayList<>();
    Arguments remaining = new Arguments(arguments);
    while (remaining.hasNext()) {
      String argument = remaining.next();
      if (argument.equals("--rows")) {
        rows = remaining.countOf(argument);
      } else {
        directories.add(Arguments.operand(argument));
      }
    }
    if (directories.size() > 1) {
      throw new UsageException("name one directory at most");
    }
    if (!directories.isEmpty()) {
      return show(spark.get(), rows, directories.get(0), out);
    }
    if (!spark.get().sparkContext().isLocal()) {
      throw new UsageException("on a cluster, name a directory that the executors can reach");
    }
    Path temporary = Files.createTempDirectory("longbow-demo");
    try {
      return show(spark.get(), rows, "file:" + temporary, out);
    } finally {
      FileUtils.deleteDirectory(temporary.toFile());
    }
  }

  private static int show(SparkSession base, int rows, String directory, PrintStream out) {
    SparkSession longbow = session(base, true);
    SparkSession alone = session(base, false);
    out.printf(
        Locale.ROOT, "Writing %,d sales as Arrow files named %s,%n", rows, DemoTables.PATTERN);
    out.println("and as Parquet for Spark alone, which cannot read Arrow, in " + directory);
    DemoTables.createArrow(longbow, rows, directory + "/arrow");
    DemoTables.createParquet(alone, rows, directory + "/parquet");
    int number = 0;
    for (Step step : STEPS) {
      out.printf("%n== %d. %s%n%n%s%n", ++number, step.title(), step.sql().indent(2));
      Run ours = run(longbow, step.sql());
      Run theirs = run(alone, step.sql());
      Plans plans = Plans.of(ours.query());
      out.println(plans.text().indent(2));
      ResultPrinter.show(
          longbow.createDataFrame(ours.rows(), ours.query().schema()), ours.rows().size(), out);
      out.printf(
          Locale.ROOT,
          "Files: %d read, %d skipped. Batches: %d read, %d skipped. Bytes read: %,d.%n",
          plans.metric("files read"),
          plans.metric("files skipped"),
          plans.metric("batches read"),
          plans.metric("batches skipped"),
          plans.metric("bytes read"));
      Optional<String> difference = Answers.difference(theirs.rows(), ours.rows(), true);
      if (difference.isPresent()) {
        throw new IllegalStateException("the rows differ from Spark's: " + difference.get());
      }
      out.printf(
          "Longbow %d ms, Spark alone %d ms (the best of %d runs); the same rows.%n",
          ours.millis(), theirs.millis(), RUNS);
    }
    return 0;
  }

  private static SparkSession session(SparkSession base, boolean withLongbow) {
    SparkSession session = base.newSession();
    session.conf().set("spark.longbow.enabled", withLongbow);
    session.conf().set("spark.sql.shuffle.partitions", 8);
    return session;
  }

  private static Run run(SparkSession spark, String sql) {
    Run best = runOnce(spark, sql);
    for (int run = 1; run < RUNS; run++) {
      Run next = runOnce(spark, sql);
      best = next.millis() < best.millis() ? next : best;
    }
    return best;
  }

  private static Run runOnce(SparkSession spark, String sql) {
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(sql);
    List<Row> rows = query.collectAsList();
    return new Run(query, rows, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
  }
}
