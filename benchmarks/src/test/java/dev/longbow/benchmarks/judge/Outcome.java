package dev.longbow.benchmarks.judge;

import dev.longbow.cli.Answers;
import dev.longbow.cli.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** What one run of a query gave, rows or an error, and the nodes that ran. */
record Outcome(List<Row> rows, @Nullable Throwable failure, List<SparkPlan> nodes) {
  static Outcome of(SparkSession spark, LogicalPlan query, Map<String, String> settings) {
    Map<String, String> before = new HashMap<>(CollectionConverters.asJava(spark.conf().getAll()));
    before.keySet().retainAll(settings.keySet());
    settings.forEach(spark.conf()::set);
    List<SparkPlan> nodes = new ArrayList<>();
    try {
      Dataset<Row> dataset = dataset(spark, query);
      Plans plans = Plans.of(dataset);
      try {
        return new Outcome(dataset.collectAsList(), null, nodes);
      } finally {
        plans.nodes().forEach(nodes::add);
      }
    } catch (Exception | AssertionError failure) {
      return new Outcome(List.of(), failure, nodes);
    } finally {
      settings.keySet().forEach(spark.conf()::unset);
      before.forEach(spark.conf()::set);
    }
  }

  static Dataset<Row> dataset(SparkSession spark, LogicalPlan query) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, query);
  }

  /** The innermost error class; empty if the query gave rows. */
  String error() {
    String condition = "";
    String type = "";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      type = cause.getClass().getName();
      if (cause instanceof SparkThrowable known && known.getCondition() != null) {
        condition = known.getCondition();
      }
    }
    return condition.isEmpty() ? type : condition;
  }

  boolean usedOperators() {
    return nodes.stream().anyMatch(node -> node.getClass().getName().startsWith("dev.longbow."));
  }

  /** How another run of the query differs. Rows that tie in its ORDER BY may come in any order. */
  Optional<String> difference(Outcome other, LogicalPlan query) {
    if (!error().equals(other.error())) {
      return Optional.of("expected " + summary() + " but got " + other.summary());
    }
    List<Integer> keys = orderedColumns(query);
    return Answers.difference(rows, other.rows, false)
        .or(() -> Answers.difference(columns(keys), other.columns(keys), true));
  }

  private String summary() {
    return failure == null ? rows.size() + " rows" : error() + " (" + failure.getMessage() + ")";
  }

  private List<Row> columns(List<Integer> picked) {
    return rows.stream()
        .map(row -> RowFactory.create(picked.stream().map(row::get).toArray()))
        .toList();
  }

  /** The keys of the outermost sort; every column if a key is not among them. */
  private static List<Integer> orderedColumns(LogicalPlan query) {
    LogicalPlan node = query;
    while (node instanceof WithCTE
        || node instanceof Project
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof Offset) {
      node = node.children().last();
    }
    if (!(node instanceof Sort sort && sort.global())) {
      return List.of();
    }
    List<Integer> keys = new ArrayList<>();
    for (SortOrder key : CollectionConverters.asJava(sort.order())) {
      keys.add(query.output().indexWhere(key.child()::semanticEquals));
    }
    return keys.contains(-1) ? IntStream.range(0, query.output().size()).boxed().toList() : keys;
  }
}
