package dev.longbow.it.write;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** What a query's one scan reports. The query must have no exchange. */
final class ScanCounters {
  private ScanCounters() {}

  static long batchesRead(Dataset<Row> query) {
    query.collectAsList();
    return asJava(query.queryExecution().executedPlan().collectLeaves()).stream()
        .flatMap(scan -> asJava(scan.metrics()).values().stream())
        .filter(metric -> metric.name().contains("batches read"))
        .map(SQLMetric::value)
        .findAny()
        .orElseThrow();
  }
}
