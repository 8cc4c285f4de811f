package dev.longbow.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.jdk.javaapi.CollectionConverters;

/** The physical plans that really ran, subqueries and adaptive stages included. */
public record Plans(List<SparkPlan> roots) {
  /** The plan of a query that has been collected. */
  public static Plans of(Dataset<Row> collected) {
    return new Plans(List.of(collected.queryExecution().executedPlan()));
  }

  public Stream<SparkPlan> nodes() {
    return roots.stream().flatMap(Plans::nodesFrom);
  }

  /** The total of the metrics that the SQL tab shows under this name. */
  public long metric(String name) {
    return nodes()
        .flatMap(node -> CollectionConverters.asJava(node.metrics()).values().stream())
        .filter(metric -> metric.name().contains(name))
        .distinct()
        .mapToLong(SQLMetric::value)
        .sum();
  }

  /** The final plans, without the initial ones that EXPLAIN adds. */
  public String text() {
    return roots.stream()
        .map(root -> root instanceof AdaptiveSparkPlanExec plan ? plan.executedPlan() : root)
        .map(SparkPlan::treeString)
        .collect(Collectors.joining("\n"));
  }

  private static Stream<SparkPlan> nodesFrom(SparkPlan node) {
    List<SparkPlan> below = new ArrayList<>(CollectionConverters.asJava(node.children()));
    below.addAll(CollectionConverters.asJava(node.subqueries()));
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      below.add(adaptive.executedPlan());
    } else if (node instanceof QueryStageExec stage) {
      below.add(stage.plan());
    }
    return Stream.concat(Stream.of(node), below.stream().flatMap(Plans::nodesFrom));
  }
}
