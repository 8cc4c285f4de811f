package dev.longbow.rules;

import dev.longbow.core.operator.Step;
import dev.longbow.rules.linkage.Linkage;
import dev.longbow.rules.parquet.ParquetRules;
import dev.longbow.rules.plan.FrameTransport;
import dev.longbow.rules.plan.LongbowAggregateExec;
import dev.longbow.rules.plan.LongbowExchangeExec;
import dev.longbow.rules.plan.LongbowLocalBuildExec;
import dev.longbow.rules.plan.LongbowSortExec;
import dev.longbow.rules.plan.LongbowTopNExec;
import dev.longbow.rules.plan.PipelinedExec;
import dev.longbow.rules.plan.Shape;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Declined;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Decides which nodes can be replaced. The one test serves every rule, so that they agree. */
final class Eligibility {
  private final Settings settings;
  private final boolean exchangesPlanned;
  private final Replacements replacements;
  private final IdentityHashMap<SparkPlan, Verdict> verdicts = new IdentityHashMap<>();

  /** Either a replacement or the reason for none; neither for a node that needs none. */
  record Verdict(@Nullable Replacement replacement, @Nullable String reason) {}

  Eligibility(Settings settings, boolean exchangesPlanned) {
    this.settings = settings;
    this.exchangesPlanned = exchangesPlanned;
    replacements = new Replacements(exchangesPlanned);
  }

  /** Whether a limit above means that Spark may evaluate only some of the child's rows. */
  static boolean childStopsEarly(SparkPlan plan, boolean stopsEarly) {
    if (plan instanceof TakeOrderedAndProjectExec top) {
      return SortOrder.orderingSatisfies(top.child().outputOrdering(), top.sortOrder());
    }
    boolean blocks =
        plan instanceof Exchange
            || plan instanceof SortExec
            || plan instanceof HashAggregateExec
            || plan instanceof LongbowLocalBuildExec;
    return plan instanceof LimitExec || (stopsEarly && !blocks);
  }

  /** Whether the node will yield batches if its parent wants them. */
  boolean yieldsBatches(SparkPlan plan, boolean stopsEarly) {
    if (plan instanceof UnionExec) {
      return !(exchangesPlanned && promisesPartitioning(plan))
          && plan.children().forall(child -> yieldsBatches(child, stopsEarly));
    }
    return plan.supportsColumnar()
        || ParquetRules.decodes(plan)
        || (judge(plan, stopsEarly).replacement != null
            && !(plan instanceof TakeOrderedAndProjectExec));
  }

  /** Such a union lines up its children's partitions only when it runs on rows. */
  static boolean promisesPartitioning(SparkPlan union) {
    return !(union.outputPartitioning() instanceof UnknownPartitioning);
  }

  Verdict judge(SparkPlan plan, boolean stopsEarly) {
    Verdict verdict = verdicts.get(plan);
    if (verdict == null) {
      try {
        verdict = decide(plan, stopsEarly);
      } catch (Declined declined) {
        verdict = new Verdict(null, declined.getMessage());
      } catch (LinkageError e) {
        Linkage.warn(e);
        verdict = new Verdict(null, Linkage.REASON);
      }
      verdicts.put(plan, verdict);
    }
    return verdict;
  }

  private Verdict decide(SparkPlan plan, boolean stopsEarly) {
    Replacement replacement = replacements.of(plan);
    if (replacement == null) {
      return new Verdict(null, null);
    }
    Optional<String> fence = Marks.fenceOf(plan);
    if (fence.isPresent()) {
      return new Verdict(null, fence.get());
    }
    Settings.Setting setting = replacement.operator().setting();
    Declined.unless(Linkage.allows(setting), Linkage.REASON);
    Declined.unless(settings.isOn(setting), setting.key() + " is false");
    Declined.unless(takesBatches(plan, replacement, stopsEarly), "its input is rows");
    Columns.typesOf(Scala.list(plan.output()));
    replacement.inputs().forEach(input -> Columns.typesOf(Scala.list(input.output())));
    SparkPlan trial = replacement.node().apply(replacement.inputs());
    check(trial instanceof TakeOrderedAndProjectExec top ? top.child() : trial, stopsEarly);
    if (replacement.losesOrder(plan, trial)) {
      check(new LongbowSortExec(plan.outputOrdering(), trial, Shape.of(trial)), false);
    }
    return new Verdict(replacement, null);
  }

  private boolean takesBatches(SparkPlan plan, Replacement replacement, boolean stopsEarly) {
    List<SparkPlan> inputs = replacement.inputs();
    if (plan instanceof BroadcastHashJoinExec join) {
      int built = Replacements.builtChild(join);
      return yieldsBatches(inputs.get(1 - built), stopsEarly)
          && (!(join.children().apply(built) instanceof LongbowLocalBuildExec)
              || yieldsBatches(inputs.get(built), false));
    }
    List<SparkPlan> rowInputs =
        IntStream.range(0, inputs.size())
            .filter(
                i ->
                    !yieldsBatches(
                        inputs.get(i), inputStopsEarly(plan, replacement, i, stopsEarly)))
            .mapToObj(inputs::get)
            .toList();
    return rowInputs.size() < inputs.size()
        && rowInputs.stream().allMatch(Eligibility::sparkConvertsToBatches);
  }

  private static boolean sparkConvertsToBatches(SparkPlan rows) {
    return !rows.schema()
        .existsRecursively(
            type ->
                type instanceof NullType
                    || (type instanceof StringType && !type.equals(DataTypes.StringType)));
  }

  static boolean inputStopsEarly(
      SparkPlan plan, Replacement replacement, int input, boolean stopsEarly) {
    boolean direct = plan.children().apply(input).fastEquals(replacement.inputs().get(input));
    return direct && childStopsEarly(plan, stopsEarly);
  }

  private static void check(SparkPlan node, boolean stopsEarly) {
    if (node instanceof LongbowExchangeExec exchange) {
      FrameTransport.addKeys(exchange, new Columns(Scala.list(exchange.output())), false);
    } else if (node instanceof PipelinedExec pipelined) {
      List<Step> steps = pipelined.steps(false);
      boolean blocks = node instanceof LongbowSortExec || node instanceof LongbowTopNExec;
      // Of an aggregate, only the expressions over its results are evaluated on demand.
      List<Step> onDemand =
          node instanceof LongbowAggregateExec
              ? steps.subList(steps.size() - 1, steps.size())
              : steps;
      Declined.unless(
          !stopsEarly || blocks || onDemand.stream().noneMatch(Step::canFail),
          "under a limit, it could fail on a row that Spark never reaches");
    }
  }
}
