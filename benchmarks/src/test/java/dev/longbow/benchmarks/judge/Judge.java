package dev.longbow.benchmarks.judge;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;

/** Runs one script's statements in turn, and each query with Longbow off and on. */
final class Judge {
  private static final String ENABLED = "spark.longbow.enabled";
  private static final String BROADCAST_LIMIT = "spark.sql.autoBroadcastJoinThreshold";
  private static final Map<String, String> ON = Map.of(ENABLED, "true");
  private static final Map<String, String> ON_WITHOUT_BROADCASTS =
      Map.of(ENABLED, "true", BROADCAST_LIMIT, "-1");
  private static final int REORDERINGS = 6;
  private static final Pattern EXTERNAL =
      Pattern.compile("(?i)://|file:|`/|\\$\\{|\\b(location|using|jar|path'?)\\s+['\"]");

  private final SparkSession spark;
  private final ColumnarCopies copies;
  private final List<AssertionError> differences = new ArrayList<>();

  Judge(SparkSession spark, Path directory) {
    this.spark = spark;
    copies = new ColumnarCopies(spark, directory);
  }

  List<AssertionError> differences() {
    return differences;
  }

  Verdict judge(String sql) {
    if (EXTERNAL.matcher(sql).find()) {
      return Verdict.EXTERNAL;
    }
    spark.conf().set(ENABLED, false);
    QueryExecution execution;
    try {
      execution = spark.sql(sql).queryExecution();
    } catch (Exception rejected) {
      return Verdict.REJECTED;
    }
    if (execution.commandExecuted().exists(CommandResult.class::isInstance)) {
      return Verdict.COMMAND;
    }
    LogicalPlan written = execution.analyzed();
    if (!written.deterministic() || written.containsPattern(TreePattern.CURRENT_LIKE())) {
      return Verdict.NONDETERMINISTIC;
    }
    LogicalPlan query = copies.substituteIn(written);
    return Leaves.nodes(query).stream().anyMatch(Leaves::isTable)
        ? compare(sql, query)
        : Verdict.NO_TABLE;
  }

  private Verdict compare(String sql, LogicalPlan query) {
    Outcome expected = Outcome.of(spark, query, Map.of());
    if (expected.error().equals("INTERNAL_ERROR")) {
      return Verdict.BREAKS_SPARK;
    }
    List<Outcome> runs = new ArrayList<>(List.of(Outcome.of(spark, query, ON)));
    // The tables are so small that no shuffled join would run otherwise.
    if (expected.nodes().stream().anyMatch(node -> node.nodeName().equals("BroadcastHashJoin"))) {
      runs.add(Outcome.of(spark, query, ON_WITHOUT_BROADCASTS));
    }
    // A projection is left to Spark unless an operator above it takes batches.
    if (runs.get(0).nodes().stream().anyMatch(ProjectExec.class::isInstance)
        && !runs.get(0).usedOperators()) {
      runs.add(Outcome.of(spark, new Repartition(1, true, query), ON));
    }
    boolean agreed = true;
    for (Outcome actual : runs) {
      Optional<String> difference = expected.difference(actual, query);
      if (difference.isPresent() && !sparkVaries(query, expected, actual)) {
        String plan = actual.nodes().isEmpty() ? "" : actual.nodes().get(0).treeString();
        differences.add(
            new AssertionError(sql + "\n" + difference.get() + "\n" + plan, actual.failure()));
        return Verdict.DIFFERED;
      }
      agreed &= difference.isEmpty();
    }
    if (!agreed) {
      return Verdict.ORDER_DEPENDENT;
    }
    return runs.stream().anyMatch(Outcome::usedOperators)
        ? Verdict.AGREED_ON_OPERATORS
        : Verdict.AGREED_ON_SCANS;
  }

  /**
   * Whether Spark alone changes its answer when the rows come in another order or the plan is
   * another. Only the same error, or as many rows, excuse what Longbow gave.
   */
  private boolean sparkVaries(LogicalPlan query, Outcome expected, Outcome actual) {
    for (int seed = 0; seed < REORDERINGS; seed++) {
      Map<String, String> settings =
          Map.of(
              "spark.sql.optimizer.excludedRules",
              "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation",
              BROADCAST_LIMIT,
              seed % 2 == 0 ? "10m" : "-1");
      Outcome other = Outcome.of(spark, Leaves.reordered(spark, query, seed), settings);
      if (other.error().equals(actual.error())
          && other.rows().size() == actual.rows().size()
          && expected.difference(other, query).isPresent()) {
        return true;
      }
    }
    return false;
  }
}
