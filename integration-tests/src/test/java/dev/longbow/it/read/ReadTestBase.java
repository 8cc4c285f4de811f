package dev.longbow.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.datasource.scan.ScanMetric;
import dev.longbow.it.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/** Makes small files in a directory, and looks at what reading them did. */
abstract class ReadTestBase {
  final SparkSession spark = Sessions.fresh();

  @TempDir Path directory;
  @TempDir Path staging;

  /** Writes a query's rows as one file: by Spark if it is named as Parquet, else as Arrow. */
  Path put(String name, String query) throws IOException {
    return put(name, spark.sql(query), 1000);
  }

  Path put(String name, Dataset<Row> rows, int blockRows) throws IOException {
    Path made = staging.resolve(UUID.randomUUID().toString());
    rows.coalesce(1)
        .write()
        .format(name.endsWith(".parquet") ? "parquet" : "longbow")
        .option("batchRows", blockRows)
        .option("parquet.block.size", 1)
        .option("parquet.page.size.row.check.min", blockRows)
        .option("parquet.page.size.row.check.max", blockRows)
        .save(made.toString());
    try (Stream<Path> files = Files.list(made)) {
      Path file =
          files.filter(f -> f.getFileName().toString().matches("[^._].*")).findAny().orElseThrow();
      return Files.move(file, place(name), StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** A path in the directory whose parents exist. */
  Path place(String name) throws IOException {
    Path path = directory.resolve(name);
    Files.createDirectories(path.getParent());
    return path;
  }

  /** Options come as a name, a value, a name and so on. */
  DataFrameReader reader(String... options) {
    DataFrameReader reader = spark.read().format("longbow");
    for (int i = 0; i < options.length; i += 2) {
      reader.option(options[i], options[i + 1]);
    }
    return reader;
  }

  Dataset<Row> load(String... options) {
    return reader(options).load(directory.toString());
  }

  /** Each row as its values joined by commas, sorted. */
  static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(row -> row.mkString(",")).sorted().toList();
  }

  static AbstractStringAssert<?> assertFailure(ThrowingCallable action) {
    Throwable failure = Assertions.catchThrowable(action);
    assertThat(failure).as("a failure").isNotNull();
    return assertThat(
        ExceptionUtils.getThrowableList(failure).stream()
            .map(Throwable::getMessage)
            .collect(Collectors.joining("\n")));
  }

  /** The total over the scans of a query that has run. */
  static long metric(Dataset<Row> query, ScanMetric metric) {
    return scans(query).stream()
        .mapToLong(scan -> scan.metrics().apply(metric.key()).value())
        .sum();
  }

  static List<BatchScanExec> scans(Dataset<Row> query) {
    return scans(query.queryExecution().executedPlan()).toList();
  }

  private static Stream<BatchScanExec> scans(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return scans(adaptive.executedPlan());
    }
    if (plan instanceof QueryStageExec stage) {
      return scans(stage.plan());
    }
    return plan instanceof BatchScanExec scan
        ? Stream.of(scan)
        : CollectionConverters.asJava(plan.children()).stream().flatMap(ReadTestBase::scans);
  }

  static String plan(Dataset<Row> query) {
    return scans(query).stream().map(s -> s.scan().description()).collect(Collectors.joining());
  }
}
