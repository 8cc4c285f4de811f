package dev.longbow.rules;

import dev.longbow.core.backend.TopN;
import dev.longbow.rules.Replacement.Flow;
import dev.longbow.rules.Settings.Operator;
import dev.longbow.rules.plan.FrameTransport;
import dev.longbow.rules.plan.LongbowAggregateExec;
import dev.longbow.rules.plan.LongbowBroadcastJoinExec;
import dev.longbow.rules.plan.LongbowCoalesceExec;
import dev.longbow.rules.plan.LongbowExchangeExec;
import dev.longbow.rules.plan.LongbowExpandExec;
import dev.longbow.rules.plan.LongbowExplodeExec;
import dev.longbow.rules.plan.LongbowFilterExec;
import dev.longbow.rules.plan.LongbowLocalBuildExec;
import dev.longbow.rules.plan.LongbowProjectExec;
import dev.longbow.rules.plan.LongbowShuffledJoinExec;
import dev.longbow.rules.plan.LongbowSortExec;
import dev.longbow.rules.plan.LongbowTopNExec;
import dev.longbow.rules.plan.LongbowWindowExec;
import dev.longbow.rules.plan.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.jspecify.annotations.Nullable;
import scala.math.BigInt;

/** Knows which of Longbow's nodes does the work of each of Spark's. */
final class Replacements {
  private final Function<SparkPlan, Shape> shapes;

  /** Until Spark has added exchanges, asking a join for its partitioning can throw. */
  Replacements(boolean exchangesPlanned) {
    shapes =
        exchangesPlanned
            ? Shape::of
            : plan -> new Shape(plan.output(), new UnknownPartitioning(0), plan.outputOrdering());
  }

  /** Null for a kind of node that Longbow has nothing for. */
  @Nullable Replacement of(SparkPlan plan) {
    List<SparkPlan> children = Scala.list(plan.children());
    if (plan instanceof FilterExec filter) {
      return new Replacement(
          Operator.FILTER,
          children,
          Flow.STREAMS,
          in -> new LongbowFilterExec(filter.condition(), in.get(0), following(plan, in.get(0))));
    }
    if (plan instanceof ProjectExec project) {
      return new Replacement(
          Operator.PROJECT,
          children,
          Flow.STREAMS,
          in ->
              new LongbowProjectExec(project.projectList(), in.get(0), following(plan, in.get(0))));
    }
    if (plan instanceof ExpandExec expand) {
      return new Replacement(
          Operator.PROJECT,
          children,
          Flow.STREAMS,
          in -> new LongbowExpandExec(expand.projections(), in.get(0), shapes.apply(plan)));
    }
    if (plan instanceof GenerateExec generate) {
      return new Replacement(
          Operator.EXPLODE,
          children,
          Flow.STREAMS,
          in ->
              new LongbowExplodeExec(
                  generate.generator(),
                  generate.requiredChildOutput(),
                  generate.outer(),
                  in.get(0),
                  shapes.apply(plan)));
    }
    if (plan instanceof CoalesceExec coalesce) {
      return new Replacement(
          Operator.EXCHANGE,
          children,
          Flow.STREAMS,
          in -> new LongbowCoalesceExec(coalesce.numPartitions(), in.get(0), shapes.apply(plan)));
    }
    if (plan instanceof SortExec sort) {
      return new Replacement(
          Operator.SORT,
          children,
          Flow.BLOCKS,
          in -> new LongbowSortExec(sort.sortOrder(), in.get(0), shapes.apply(plan)));
    }
    if (plan.getClass() == ShuffleExchangeExec.class) {
      return new Replacement(
          Operator.EXCHANGE,
          children,
          Flow.BLOCKS,
          in -> exchange((ShuffleExchangeExec) plan, in.get(0)));
    }
    if (plan instanceof HashAggregateExec
        || plan instanceof SortAggregateExec
        || plan instanceof ObjectHashAggregateExec) {
      return aggregate((BaseAggregateExec) plan);
    }
    if (plan instanceof BroadcastHashJoinExec join) {
      return broadcastJoin(join);
    }
    if (plan instanceof SortMergeJoinExec || plan instanceof ShuffledHashJoinExec) {
      return shuffledJoin((BaseJoinExec) plan);
    }
    return ranking(plan, children);
  }

  private @Nullable Replacement ranking(SparkPlan plan, List<SparkPlan> children) {
    if (plan instanceof WindowGroupLimitExec limit) {
      return new Replacement(
          Operator.TOP_N,
          withoutRequiredSorts(plan),
          Flow.BLOCKS_IN_ORDER,
          in ->
              new LongbowTopNExec(
                  limit.partitionSpec(),
                  limit.orderSpec(),
                  LongbowWindowExec.rankingOf(limit.rankLikeFunction()),
                  limit.limit(),
                  false,
                  in.get(0),
                  shapes.apply(plan).unordered()));
    }
    if (plan instanceof WindowExec window) {
      return new Replacement(
          LongbowWindowExec.aggregates(window.windowExpression()) ? Operator.WINDOW : Operator.RANK,
          children,
          Flow.STREAMS_SORTED,
          in ->
              new LongbowWindowExec(
                  window.windowExpression(),
                  window.partitionSpec(),
                  window.orderSpec(),
                  in.get(0),
                  following(plan, in.get(0))));
    }
    if (plan instanceof TakeOrderedAndProjectExec top
        && !SortOrder.orderingSatisfies(top.child().outputOrdering(), top.sortOrder())) {
      return new Replacement(
          Operator.TOP_N,
          children,
          Flow.BLOCKS_IN_ORDER,
          in ->
              plan.withNewChildren(
                  Scala.seq(
                      List.of(
                          new LongbowTopNExec(
                              Scala.seq(List.of()),
                              top.sortOrder(),
                              TopN.Ranking.ROW_NUMBER,
                              top.limit(),
                              false,
                              in.get(0),
                              shapes.apply(in.get(0)).unordered())))));
    }
    return null;
  }

  static SparkPlan exchange(ShuffleExchangeExec spark, SparkPlan child) {
    SparkPlan exchange = LongbowExchangeExec.like(spark, child, new FrameTransport());
    exchange.copyTagsFrom(spark);
    return exchange;
  }

  /** The shape of a node that passes on an ordering, which its input may since have lost. */
  private Shape following(SparkPlan plan, SparkPlan input) {
    return input.outputOrdering().isEmpty() ? shapes.apply(plan).unordered() : shapes.apply(plan);
  }

  private Replacement aggregate(BaseAggregateExec aggregate) {
    SparkPlan plan = (SparkPlan) aggregate;
    boolean byPosition =
        aggregate
            .aggregateExpressions()
            .exists(
                call ->
                    call.aggregateFunction() instanceof First
                        || call.aggregateFunction() instanceof Last
                        || call.aggregateFunction() instanceof MaxMinBy);
    return new Replacement(
        Operator.AGGREGATE,
        withoutRequiredSorts(plan),
        byPosition ? Flow.BLOCKS_IN_ORDER : Flow.BLOCKS,
        in ->
            new LongbowAggregateExec(
                aggregate.groupingExpressions(),
                aggregate.aggregateExpressions(),
                aggregate.aggregateAttributes(),
                aggregate.resultExpressions(),
                aggregate.requiredChildDistributionExpressions().isEmpty(),
                in.get(0),
                shapes.apply(plan).unordered()));
  }

  static int builtChild(BroadcastHashJoinExec join) {
    return join.buildSide().equals(BuildLeft$.MODULE$) ? 0 : 1;
  }

  private Replacement broadcastJoin(BroadcastHashJoinExec join) {
    int built = builtChild(join);
    List<SparkPlan> inputs = new ArrayList<>(Scala.list(join.children()));
    LongbowBroadcastJoinExec.Source source;
    if (inputs.get(built) instanceof LongbowLocalBuildExec local) {
      inputs.set(built, local.children().head());
      source =
          local.exists(QueryStageExec.class::isInstance)
              ? LongbowBroadcastJoinExec.Source.SHUFFLE
              : LongbowBroadcastJoinExec.Source.FILES;
    } else {
      source =
          join.isNullAwareAntiJoin()
              ? LongbowBroadcastJoinExec.Source.NULL_AWARE_BROADCAST
              : LongbowBroadcastJoinExec.Source.BROADCAST;
    }
    return new Replacement(
        Operator.BROADCAST_JOIN,
        inputs,
        Flow.STREAMS,
        in ->
            new LongbowBroadcastJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                join.condition(),
                join.buildSide(),
                source,
                in.get(0),
                in.get(1),
                following(join, in.get(1 - built))));
  }

  private Replacement shuffledJoin(BaseJoinExec join) {
    SparkPlan plan = (SparkPlan) join;
    return new Replacement(
        Operator.SHUFFLED_JOIN,
        withoutRequiredSorts(plan),
        Flow.BLOCKS,
        in -> {
          BuildSide smaller =
              size(plan.children().head()).$less(size(plan.children().last()))
                  ? BuildLeft$.MODULE$
                  : BuildRight$.MODULE$;
          return new LongbowShuffledJoinExec(
              join.leftKeys(),
              join.rightKeys(),
              join.joinType(),
              join.condition(),
              smaller,
              in.get(0),
              in.get(1),
              shapes.apply(plan).unordered());
        });
  }

  /** What a finished stage measured, or else the optimizer's estimate. */
  private static BigInt size(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage && stage.isMaterialized()) {
      return stage.getRuntimeStatistics().sizeInBytes();
    }
    boolean sameRows =
        plan instanceof SortExec || plan instanceof AQEShuffleReadExec || plan instanceof Exchange;
    if (plan.children().nonEmpty() && (sameRows || plan.logicalLink().isEmpty())) {
      return size(plan.children().head());
    }
    return plan.logicalLink().isEmpty()
        ? BigInt.apply(Long.MAX_VALUE)
        : plan.logicalLink().get().stats().sizeInBytes();
  }

  /** The children, less any sort that does just what the node demands. One that does more stays. */
  private static List<SparkPlan> withoutRequiredSorts(SparkPlan plan) {
    List<SparkPlan> inputs = new ArrayList<>();
    for (SparkPlan child : Scala.list(plan.children())) {
      int required = plan.requiredChildOrdering().apply(inputs.size()).size();
      inputs.add(
          child instanceof SortExec sort && !sort.global() && sort.sortOrder().size() == required
              ? sort.child()
              : child);
    }
    return inputs;
  }
}
