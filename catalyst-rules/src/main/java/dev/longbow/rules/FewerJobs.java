package dev.longbow.rules;

import dev.longbow.core.scan.PrunableScan;
import dev.longbow.rules.parquet.ParquetRules;
import dev.longbow.rules.plan.LongbowExchangeExec;
import dev.longbow.rules.plan.LongbowLocalBuildExec;
import dev.longbow.rules.plan.LongbowTotalExec;
import dev.longbow.rules.plan.Shape;
import dev.longbow.rules.translate.Failures;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import scala.collection.immutable.Seq;

/**
 * Changes that save Spark jobs, which are most of a short query's time. All must be made before
 * Spark adds its exchanges.
 */
final class FewerJobs {
  /** One task sorts this much sooner than a job could sample it. */
  private static final long SMALL_RESULT_BYTES = 8 << 20;

  private static final long SMALL_SCAN_BYTES = 32 << 20;

  /** Anything larger is broadcast only on a hint, and within Spark's own limits. */
  private static final long MAX_GATHERED_BYTES = 256 << 20;

  private final Settings settings;
  private final Eligibility eligibility;
  private final long maxLocalBytes;
  private final boolean prunesDynamically;

  FewerJobs(SparkPlan root, Settings settings) {
    this.settings = settings;
    eligibility = new Eligibility(settings, false);
    maxLocalBytes = Math.max(SMALL_SCAN_BYTES, root.conf().autoBroadcastJoinThreshold());
    prunesDynamically =
        root.exists(
            node ->
                node.expressions().exists(each -> each.exists(DynamicPruning.class::isInstance)));
  }

  SparkPlan applyToRoot(SparkPlan root) {
    SparkPlan plan = apply(root, false);
    return plan instanceof HashAggregateExec last
            && endsWithoutKeys(last)
            && eligibility.yieldsBatches(last, false)
        ? LongbowTotalExec.of(last)
        : plan;
  }

  private static boolean endsWithoutKeys(HashAggregateExec aggregate) {
    return aggregate.groupingExpressions().isEmpty()
        && aggregate.child() instanceof HashAggregateExec partial
        && partial.groupingExpressions().isEmpty()
        && aggregate.aggregateExpressions().nonEmpty()
        && aggregate.aggregateExpressions().forall(call -> call.mode().equals(Final$.MODULE$));
  }

  private SparkPlan apply(SparkPlan plan, boolean stopsEarly) {
    SparkPlan node =
        plan.mapChildren(child -> apply(child, Eligibility.childStopsEarly(plan, stopsEarly)));
    if (node instanceof BroadcastHashJoinExec join
        && settings.isOn(Settings.Operator.LOCAL_BUILD.setting())) {
      return buildInTasks(join, stopsEarly);
    }
    if (node instanceof SortExec sort
        && sort.global()
        && isFinishedShuffle(sort.child(), SMALL_RESULT_BYTES)) {
      return sort.withNewChildren(Scala.seq(List.of(new CoalesceExec(1, sort.child()))));
    }
    return node;
  }

  /** Does without the hash table that Spark would broadcast, unless pruning needs it. */
  private SparkPlan buildInTasks(BroadcastHashJoinExec join, boolean stopsEarly) {
    int built = Replacements.builtChild(join);
    List<SparkPlan> children = new ArrayList<>(Scala.list(join.children()));
    SparkPlan side = children.get(built);
    if (prunesDynamically
        || join.isNullAwareAntiJoin()
        || canFail(join.leftKeys())
        || canFail(join.rightKeys())
        || !(isSmallScan(side) || isFinishedShuffle(side, MAX_GATHERED_BYTES))) {
      return join;
    }
    BroadcastMode mode =
        ((BroadcastDistribution) join.requiredChildDistribution().apply(built)).mode();
    children.set(
        built,
        new LongbowLocalBuildExec(
            mode,
            side,
            new Shape(side.output(), new BroadcastPartitioning(mode), Scala.seq(List.of()))));
    SparkPlan local = join.withNewChildren(Scala.seq(children));
    return eligibility.yieldsBatches(local, stopsEarly) ? local : join;
  }

  /** Spark builds its table even if no task probes it, and drops a join whose table is empty. */
  private static boolean canFail(Seq<Expression> expressions) {
    return expressions.exists(Failures::anywhereIn);
  }

  private boolean isSmallScan(SparkPlan plan) {
    if (plan instanceof FilterExec || plan instanceof ProjectExec) {
      return !canFail(plan.expressions()) && isSmallScan(plan.children().head());
    }
    if (plan instanceof FileSourceScanExec files) {
      return ParquetRules.decodes(files) && files.relation().sizeInBytes() <= maxLocalBytes;
    }
    return plan instanceof BatchScanExec scan
        && scan.scan() instanceof PrunableScan files
        && files.estimateStatistics().sizeInBytes().orElse(Long.MAX_VALUE) <= maxLocalBytes;
  }

  /** Whether a finished shuffle is small, and nothing above it adds rows. */
  private static boolean isFinishedShuffle(SparkPlan plan, long maxBytes) {
    if (plan instanceof FilterExec
        || plan instanceof ProjectExec
        || plan instanceof BaseAggregateExec) {
      return isFinishedShuffle(plan.children().head(), maxBytes);
    }
    return plan instanceof ShuffleQueryStageExec stage
        && stage.shuffle() instanceof LongbowExchangeExec
        && stage.isMaterialized()
        && stage.getRuntimeStatistics().sizeInBytes().longValue() <= maxBytes;
  }
}
