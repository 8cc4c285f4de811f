package dev.longbow.rules;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * What only the whole plan shows, noted on its nodes for the rule that later sees one stage alone.
 */
final class Marks {
  private static final TreeNodeTag<String> FENCED = new TreeNodeTag<>("longbow.fenced");
  private static final TreeNodeTag<Boolean> UNSORTED = new TreeNodeTag<>("longbow.noSortAbove");

  private Marks() {}

  /** Marks the nodes whose rows must keep Spark's partitions and order to the letter. */
  static void fence(SparkPlan plan) {
    fence(plan, null);
  }

  private static void fence(SparkPlan plan, @Nullable String above) {
    String reason = above == null ? reasonToFence(plan) : above;
    if (reason != null) {
      plan.setTagValue(FENCED, reason);
    }
    Scala.list(plan.children()).forEach(child -> fence(child, reason));
  }

  private static @Nullable String reasonToFence(SparkPlan plan) {
    if (plan.logicalLink().exists(logical -> logical.isStreaming())) {
      return "a streaming query";
    }
    if (plan instanceof SampleExec) {
      return "a sample depends on the order of these rows";
    }
    for (Expression expression : Scala.list(plan.expressions())) {
      Option<Expression> found =
          expression.deterministic()
              ? Option.empty()
              : expression.find(node -> node instanceof Nondeterministic);
      if (found.isDefined()) {
        return found.get().prettyName() + "() depends on the order of these rows";
      }
    }
    return null;
  }

  static Optional<String> fenceOf(SparkPlan plan) {
    return Scala.optional(plan.getTagValue(FENCED));
  }

  /**
   * Marks the nodes with no sort of the user's above them. It must run before Spark removes the
   * sorts that a node's own ordering makes redundant.
   */
  static void noteUnsorted(SparkPlan plan) {
    if (!(plan instanceof SortExec)) {
      plan.setTagValue(UNSORTED, true);
      Scala.list(plan.children()).forEach(Marks::noteUnsorted);
    }
  }

  static boolean hasNoSortAbove(SparkPlan plan) {
    return plan.getTagValue(UNSORTED).isDefined();
  }
}
