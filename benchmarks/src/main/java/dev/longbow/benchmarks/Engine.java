package dev.longbow.benchmarks;

import dev.longbow.benchmarks.data.Copy;
import dev.longbow.cli.UsageException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that runs the queries, and the copy of the data that it reads. */
enum Engine {
  SPARK("Spark", Copy.PARQUET, "parquet"),
  COMET("Comet", Copy.PARQUET, "parquet"),
  DUCKDB("DuckDB", Copy.PARQUET, "parquet"),
  RAPIDS("RAPIDS", Copy.PARQUET, "parquet"),
  ARROW("Longbow, Arrow", Copy.ARROW, "longbow"),
  PARQUET("Longbow, Parquet", Copy.PARQUET, "longbow"),
  DROP_IN("Longbow, read.parquet", Copy.PARQUET, "parquet"),
  GPU_ARROW("Longbow GPU, Arrow", Copy.ARROW, "longbow"),
  GPU_PARQUET("Longbow GPU, Parquet", Copy.PARQUET, "longbow");

  private static final String PLUGINS = "spark.plugins";

  private final String title;
  private final Copy copy;
  private final String source;

  Engine(String title, Copy copy, String source) {
    this.title = title;
    this.copy = copy;
    this.source = source;
  }

  static Engine named(String id) {
    return Stream.of(values())
        .filter(engine -> engine.id().equals(id))
        .findAny()
        .orElseThrow(() -> new UsageException("there is no engine '" + id + "'"));
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String title() {
    return title;
  }

  Copy copy() {
    return copy;
  }

  /** The Spark data source that reads and writes its tables. */
  String source() {
    return source;
  }

  boolean isLongbow() {
    return operatorPrefix().equals("Longbow");
  }

  /** How the names of the plan nodes that it adds to Spark begin. */
  String operatorPrefix() {
    return switch (this) {
      case SPARK, DUCKDB -> "";
      case COMET -> "Comet";
      case RAPIDS -> "Gpu";
      case ARROW, PARQUET, DROP_IN, GPU_ARROW, GPU_PARQUET -> "Longbow";
    };
  }

  /** The Maven coordinates of the jar that it needs beside the benchmark's class path. */
  Optional<String> artifact() {
    return switch (this) {
      case SPARK, ARROW, PARQUET, DROP_IN -> Optional.empty();
      case DUCKDB -> Optional.of("org.duckdb:duckdb_jdbc:1.5.1.0");
      case COMET -> Optional.of("org.apache.datafusion:comet-spark-spark4.1_2.13:1.2.0");
      case RAPIDS -> Optional.of("com.nvidia:rapids-4-spark_2.13:26.08.1");
      case GPU_ARROW, GPU_PARQUET -> Optional.of("ai.rapids:cudf:26.08.1:jar:cuda13");
    };
  }

  Map<String, String> settings() {
    return switch (this) {
      case SPARK, DUCKDB -> Map.of();
      case COMET ->
          Map.of(
              PLUGINS,
              "org.apache.spark.CometPlugin",
              "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
              "spark.comet.exec.replaceSortMergeJoin",
              "true");
      case RAPIDS -> Map.of(PLUGINS, "com.nvidia.spark.SQLPlugin");
      case ARROW, PARQUET, DROP_IN -> longbow("cpu");
      case GPU_ARROW, GPU_PARQUET -> longbow("gpu");
    };
  }

  private static Map<String, String> longbow(String backend) {
    return Map.of(PLUGINS, "dev.longbow.LongbowPlugin", "spark.longbow.backend", backend);
  }
}
