package dev.longbow.rules;

import dev.longbow.rules.parquet.ParquetRules;
import dev.longbow.rules.plan.LocalBuildRows;
import dev.longbow.rules.plan.LongbowSortExec;
import dev.longbow.rules.plan.LongbowTopNExec;
import dev.longbow.rules.plan.LongbowWaitExec;
import dev.longbow.rules.plan.LongbowWideScanExec;
import dev.longbow.rules.plan.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Replaces the eligible nodes of a plan, and restores any ordering that is relied on. */
final class Rewriter {
  private final Eligibility eligibility;
  private final BiConsumer<SparkPlan, String> onDeclined;

  /** How much the order of a node's rows matters to what is above it. */
  private enum Order {
    IGNORED,
    /** It matters if Spark removed a sort of the user's as redundant. */
    UNKNOWN,
    /** Of the first row of each group: any further rows of a group must follow it. */
    GROUPED,
    REQUIRED
  }

  private record Needs(Order order, boolean stopsEarly, boolean batches) {}

  Rewriter(Settings settings, BiConsumer<SparkPlan, String> onDeclined) {
    eligibility = new Eligibility(settings, true);
    this.onDeclined = onDeclined;
  }

  SparkPlan rewrite(SparkPlan root) {
    Marks.fence(root);
    Needs needs = new Needs(Order.UNKNOWN, false, false);
    // At the root of a stage an exchange must stay what it is.
    if (root instanceof Exchange) {
      return keep(root, needs);
    }
    return rewrite(root, needs);
  }

  private SparkPlan rewrite(SparkPlan plan, Needs needs) {
    if (plan instanceof LongbowWaitExec) {
      return rewrite(plan.children().head(), needs);
    }
    if (plan instanceof LongbowWideScanExec) {
      return plan;
    }
    if (needs.batches && ParquetRules.makesRows(plan)) {
      return ParquetRules.batchesOf(plan);
    }
    Eligibility.Verdict verdict = eligibility.judge(plan, needs.stopsEarly);
    Replacement replacement = verdict.replacement();
    if (replacement == null) {
      if (verdict.reason() != null) {
        onDeclined.accept(plan, verdict.reason());
      }
      return keep(plan, needs);
    }
    if (needs.batches || paysAlone(plan)) {
      return replace(plan, replacement, needs);
    }
    onDeclined.accept(plan, "it feeds rows");
    return keep(plan, needs);
  }

  /**
   * Whether a node is worth replacing under a parent that takes rows. Spark's generated code
   * computes a projection as it makes them, and filters batches that are already decoded as well.
   */
  private static boolean paysAlone(SparkPlan plan) {
    if (plan instanceof ProjectExec project) {
      return project.projectList().forall(column -> column instanceof Attribute)
          && isLazy(project.child());
    }
    if (plan instanceof FilterExec filter) {
      return isLazy(filter.child());
    }
    return !(plan instanceof ExpandExec
        || plan instanceof GenerateExec
        || plan instanceof CoalesceExec);
  }

  /** Whether a node's columns cost nothing until they are used. */
  private static boolean isLazy(SparkPlan plan) {
    if (plan instanceof ProjectExec || plan instanceof FilterExec) {
      return isLazy(plan.children().head());
    }
    return LocalBuildRows.isLongbowScan(plan)
        || ParquetRules.decodes(plan)
        || plan.children().nonEmpty();
  }

  private SparkPlan replace(SparkPlan plan, Replacement replacement, Needs needs) {
    boolean reliedOn =
        needs.order == Order.REQUIRED
            || (needs.order == Order.UNKNOWN && !Marks.hasNoSortAbove(plan));
    List<SparkPlan> inputs = new ArrayList<>();
    for (SparkPlan input : replacement.inputs()) {
      Order order =
          switch (replacement.flow()) {
            case STREAMS -> needs.order;
            case STREAMS_SORTED ->
                !reliedOn && keepsFirstRows(input) ? Order.GROUPED : Order.REQUIRED;
            case BLOCKS -> Order.IGNORED;
            case BLOCKS_IN_ORDER -> Order.UNKNOWN;
          };
      boolean stopsEarly =
          Eligibility.inputStopsEarly(plan, replacement, inputs.size(), needs.stopsEarly);
      inputs.add(rewrite(input, new Needs(order, stopsEarly, true)));
    }
    SparkPlan node = replacement.node().apply(inputs);
    if (needs.order == Order.GROUPED) {
      node = ((LongbowTopNExec) node).grouped();
    }
    node.copyTagsFrom(plan);
    if (reliedOn && replacement.losesOrder(plan, node)) {
      node = new LongbowSortExec(plan.outputOrdering(), node, Shape.of(plan));
      node.copyTagsFrom(plan);
    }
    return node;
  }

  private static boolean keepsFirstRows(SparkPlan plan) {
    return plan instanceof WindowGroupLimitExec limit
        && limit.limit() == 1
        && limit.rankLikeFunction() instanceof RowNumber;
  }

  private SparkPlan keep(SparkPlan plan, Needs needs) {
    boolean stopsEarly = Eligibility.childStopsEarly(plan, needs.stopsEarly);
    boolean batches =
        plan instanceof UnionExec
            ? needs.batches && eligibility.yieldsBatches(plan, needs.stopsEarly)
            : plan.supportsColumnar();
    List<SparkPlan> children = new ArrayList<>();
    for (SparkPlan child : Scala.list(plan.children())) {
      SparkPlan rewritten =
          rewrite(
              child,
              new Needs(orderOfChild(plan, children.size(), needs.order), stopsEarly, batches));
      boolean needsRows =
          plan instanceof UnionExec
              && Eligibility.promisesPartitioning(plan)
              && rewritten.supportsColumnar();
      children.add(needsRows ? asRows(rewritten) : rewritten);
    }
    return plan.withNewChildren(Scala.seq(children));
  }

  /** Spark adds no conversions below one that it finds, so those are added here. */
  private static SparkPlan asRows(SparkPlan columnar) {
    return new ColumnarToRowExec(
        new ApplyColumnarRulesAndInsertTransitions(Scala.seq(List.of()), true).apply(columnar));
  }

  private static Order orderOfChild(SparkPlan plan, int child, Order above) {

    if (plan.requiredChildOrdering().apply(child).nonEmpty()) {
      return Order.REQUIRED;
    }
    if (plan instanceof Exchange
        || plan instanceof SortExec
        || plan instanceof TakeOrderedAndProjectExec) {
      return Order.IGNORED;
    }
    return above == Order.REQUIRED ? above : Order.UNKNOWN;
  }
}
