package dev.longbow.rules;

import dev.longbow.rules.linkage.Linkage;
import dev.longbow.rules.parquet.ParquetRules;
import dev.longbow.rules.plan.LongbowExchangeExec;
import dev.longbow.rules.plan.LongbowExec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;

/** The section of EXPLAIN that lists Longbow's operators, and each node left to Spark with why. */
public final class Explanation implements ExtendedExplainGenerator {
  @Override
  public String title() {
    return "Longbow";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    return Linkage.orElse(() -> describe(plan), "No explanation, as " + Linkage.REASON + "\n");
  }

  private static String describe(SparkPlan plan) {
    // Spark also asks for each stage of a running query, which must not pay for a trial rewrite.
    if (isRunning(plan)) {
      return "EXPLAIN lists what is left to Spark, and why.\n";
    }
    Settings settings = new Settings(plan.conf());
    if (!settings.isOn(Settings.ENABLED)) {
      return "Left to Spark: everything, as " + Settings.ENABLED.key() + " is false\n";
    }
    Set<String> operators = new LinkedHashSet<>();
    Set<String> declined = new LinkedHashSet<>();
    explain(plan, settings, operators, declined);
    StringBuilder text = new StringBuilder("Operators: ");
    text.append(operators.isEmpty() ? "none" : String.join(", ", operators)).append('\n');
    declined.forEach(line -> text.append("Left to Spark: ").append(line).append('\n'));
    return text.toString();
  }

  private static boolean isRunning(SparkPlan plan) {
    String id = plan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution running = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    return running != null && running.executedPlan().id() == plan.id();
  }

  /** Stages that have not run still hold Spark's nodes, so the rewrite is tried on them here. */
  private static void explain(
      SparkPlan plan, Settings settings, Set<String> operators, Set<String> declined) {
    Rewriter rewriter =
        new Rewriter(
            settings, (node, reason) -> declined.add(node.nodeName() + " (" + reason + ")"));
    Deque<SparkPlan> pending = new ArrayDeque<>(List.of(rewriter.rewrite(withoutWrappers(plan))));
    while (!pending.isEmpty()) {
      SparkPlan node = pending.pop();
      if (node instanceof AdaptiveSparkPlanExec adaptive) {
        explain(adaptive.executedPlan(), settings, operators, declined);
      } else if (node instanceof QueryStageExec stage) {
        explain(stage.plan(), settings, operators, declined);
      } else if (node instanceof LongbowExec || node instanceof LongbowExchangeExec) {
        operators.add(node.nodeName());
      } else if (node.children().nonEmpty()
          && !node.supportsColumnar()
          && !(node instanceof BroadcastExchangeLike)
          && new Replacements(true).of(node) == null) {
        declined.add(node.nodeName() + " (Longbow has no such operator)");
      }
      ParquetRules.whySparkDecodes(node)
          .ifPresent(reason -> declined.add("Scan parquet (" + reason + ")"));
      pending.addAll(Scala.list(node.children()));
    }
  }

  private static SparkPlan withoutWrappers(SparkPlan plan) {
    boolean wraps =
        plan instanceof WholeStageCodegenExec
            || plan instanceof InputAdapter
            || plan instanceof ColumnarToRowExec
            || plan instanceof RowToColumnarExec;
    return wraps
        ? withoutWrappers(plan.children().head())
        : plan.mapChildren(Explanation::withoutWrappers);
  }
}
