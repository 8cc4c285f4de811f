package dev.longbow.rules;

import dev.longbow.rules.linkage.Linkage;
import dev.longbow.rules.plan.LongbowCollectExec;
import dev.longbow.rules.plan.LongbowTotalExec;
import dev.longbow.rules.plan.LongbowWideScanExec;
import dev.longbow.rules.plan.PipelinedExec;
import dev.longbow.rules.plan.Shape;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** The four points at which Longbow changes a physical plan. */
public final class OperatorRules {

  private OperatorRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectQueryPostPlannerStrategyRule(
        session -> rule(session, OperatorRules::beforeExchanges));
    extensions.injectQueryStagePrepRule(session -> rule(session, OperatorRules::withExchanges));
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return rule(
                    session,
                    (plan, settings) -> new Rewriter(settings, (node, reason) -> {}).rewrite(plan));
              }

              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return rule(
                    session,
                    (plan, settings) ->
                        withoutNeedlessConversions(withoutRowsAtRoot(plan, settings)));
              }
            });
  }

  private static SparkPlan beforeExchanges(SparkPlan plan, Settings settings) {
    Marks.fence(plan);
    Marks.noteUnsorted(plan);
    return new FewerJobs(plan, settings).applyToRoot(plan);
  }

  /** Adaptive execution fixes an exchange's kind before the stage below it is rewritten. */
  private static SparkPlan withExchanges(SparkPlan plan, Settings settings) {
    Marks.fence(plan);
    SparkPlan replaced = replaceExchanges(plan, new Eligibility(settings, true));
    return settings.isOn(Settings.Operator.SMALL_SIDE_FIRST.setting())
        ? SmallSideFirst.apply(replaced)
        : replaced;
  }

  private static SparkPlan replaceExchanges(SparkPlan plan, Eligibility eligibility) {
    SparkPlan node = plan.mapChildren(child -> replaceExchanges(child, eligibility));
    return node.getClass() == ShuffleExchangeExec.class && eligibility.yieldsBatches(node, false)
        ? Replacements.exchange((ShuffleExchangeExec) node, node.children().head())
        : node;
  }

  /** Once Spark has added its conversions: has a collected result leave as batches. */
  private static SparkPlan withoutRowsAtRoot(SparkPlan root, Settings settings) {
    if (root instanceof LongbowTotalExec) {
      return root.mapChildren(
          child -> child instanceof ColumnarToRowExec rows ? rows.child() : child);
    }
    return root instanceof ColumnarToRowExec rows
            && rows.child() instanceof PipelinedExec
            && settings.isOn(Settings.Operator.COLLECT.setting())
        ? new LongbowCollectExec(root, Shape.of(root))
        : root;
  }

  /** Spark puts a conversion under every columnar node, even over a broadcast or a wide scan. */
  private static SparkPlan withoutNeedlessConversions(SparkPlan plan) {
    return plan.mapChildren(
        child ->
            withoutNeedlessConversions(
                child instanceof RowToColumnarExec conversion
                        && (plan instanceof LongbowWideScanExec
                            || conversion.child().outputPartitioning()
                                instanceof BroadcastPartitioning)
                    ? conversion.child()
                    : child));
  }

  private static Rule<SparkPlan> rule(
      SparkSession session, BiFunction<SparkPlan, Settings, SparkPlan> change) {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        Settings settings = new Settings(session.sessionState().conf());
        return settings.isOn(Settings.ENABLED)
            ? Linkage.orElse(() -> change.apply(plan, settings), plan)
            : plan;
      }
    };
  }
}
