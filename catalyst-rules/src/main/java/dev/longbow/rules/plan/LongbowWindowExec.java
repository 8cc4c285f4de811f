package dev.longbow.rules.plan;

import dev.longbow.core.backend.TopN;
import dev.longbow.core.expr.DecimalTotal;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowAggregates;
import dev.longbow.core.operator.EvaluateAllStep;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.RankStep;
import dev.longbow.core.operator.RunningStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Storage;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Declined;
import dev.longbow.rules.translate.SparkAggregates;
import dev.longbow.rules.translate.Translator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A window of ranks, and of aggregates from the start of a partition, over rows that come sorted.
 */
public final class LongbowWindowExec extends PipelinedExec {
  private final Seq<NamedExpression> functions;
  private final Seq<Expression> groups;
  private final Seq<SortOrder> order;

  public LongbowWindowExec(
      Seq<NamedExpression> functions,
      Seq<Expression> groups,
      Seq<SortOrder> order,
      SparkPlan child,
      Shape shape) {
    super(List.of(functions, groups, order), List.of(child), shape);
    this.functions = functions;
    this.groups = groups;
    this.order = order;
  }

  public static TopN.Ranking rankingOf(Expression function) {
    if (function instanceof RowNumber) {
      return TopN.Ranking.ROW_NUMBER;
    }
    if (function instanceof Rank || function instanceof DenseRank) {
      return function instanceof Rank ? TopN.Ranking.RANK : TopN.Ranking.DENSE_RANK;
    }
    throw new Declined("the window function " + function.prettyName());
  }

  public static boolean aggregates(Seq<NamedExpression> functions) {
    return functions.exists(
        each -> ((Expression) each).exists(AggregateExpression.class::isInstance));
  }

  @Override
  public List<Step> steps(boolean running) {
    Columns columns = new Columns(input());
    Translator translator = translator(running);
    List<Integer> groupKeys = columns.addKeys(Scala.list(groups), translator);
    List<Integer> orderKeys =
        columns.addOrder(Scala.list(order), translator).stream().map(SortKey::column).toList();
    List<Step> steps = new ArrayList<>(columns.steps());
    List<DataType> types = columns.types();
    Map<Expression, Attribute> results = new HashMap<>();
    for (List<WindowExpression> calls : byStep()) {
      for (int i = 0; i < calls.size(); i++) {
        Attribute result =
            DataTypeUtils.toAttribute(
                DataTypes.createStructField("result", calls.get(i).dataType(), true));
        results.put(calls.get(i), result);
        translator.bind(result, new Expr.Column(types.size() + i, result.dataType()));
      }
      steps.add(step(calls, types, groupKeys, orderKeys));
      types = steps.get(steps.size() - 1).output();
    }
    List<Expr> output = new ArrayList<>(ProjectStep.columns(Columns.typesOf(input())));
    for (NamedExpression function : Scala.list(functions)) {
      output.add(translator.translate(replaced((Expression) function, results)));
    }
    ProjectStep last = ProjectStep.of(output);
    steps.add(last);
    if (last.canFail()) {
      steps.add(new EvaluateAllStep(last.output()));
    }
    return steps;
  }

  @Override
  boolean canSpill() {
    return aggregates(functions);
  }

  private Step step(
      List<WindowExpression> calls,
      List<DataType> types,
      List<Integer> groupKeys,
      List<Integer> orderKeys) {
    Stream<Expression> called = calls.stream().map(WindowExpression::windowFunction);
    Frame frame = frameOf(calls.get(0));
    if (frame == Frame.RANKS) {
      return new RankStep(
          types, groupKeys, orderKeys, called.map(LongbowWindowExec::rankingOf).toList());
    }
    RowAggregates total = decimalTotal(calls.get(0));
    return new RunningStep(
        types,
        groupKeys,
        frame == Frame.TO_ROW ? null : frame == Frame.TO_LAST_PEER ? orderKeys : List.of(),
        total != null
            ? total
            : SparkAggregates.of(called.map(AggregateExpression.class::cast).toList(), input()));
  }

  private @Nullable RowAggregates decimalTotal(WindowExpression call) {
    if (call.windowFunction() instanceof AggregateExpression aggregate
        && !aggregate.isDistinct()
        && aggregate.filter().isEmpty()
        && aggregate.aggregateFunction() instanceof Sum sum
        && sum.child() instanceof Attribute summed
        && Storage.of(summed.dataType()) == Storage.LONG
        && Storage.of(sum.dataType()) == Storage.INT128) {
      int column = input().stream().map(Attribute::exprId).toList().indexOf(summed.exprId());
      return new DecimalTotal(column, sum.dataType());
    }
    return null;
  }

  /** Calls with the same frame share a step, unless they have a kernel of their own. */
  private Collection<List<WindowExpression>> byStep() {
    Map<Object, List<WindowExpression>> steps = new LinkedHashMap<>();
    for (NamedExpression function : Scala.list(functions)) {
      ((Expression) function)
          .foreach(
              node -> {
                if (node instanceof WindowExpression call) {
                  if (decimalTotal(call) == null) {
                    steps.computeIfAbsent(frameOf(call), key -> new ArrayList<>()).add(call);
                  } else {
                    steps.put(call, List.of(call));
                  }
                }
                return null;
              });
    }
    return steps.values();
  }

  private static Frame frameOf(WindowExpression call) {
    if (!(call.windowFunction() instanceof AggregateExpression)) {
      return Frame.RANKS;
    }
    if (call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && frame.lower().equals(UnboundedPreceding$.MODULE$)) {
      if (frame.upper().equals(UnboundedFollowing$.MODULE$)) {
        return Frame.WHOLE;
      }
      if (frame.upper().equals(CurrentRow$.MODULE$)) {
        return frame.frameType().equals(RowFrame$.MODULE$) ? Frame.TO_ROW : Frame.TO_LAST_PEER;
      }
    }
    throw new Declined("a sliding window frame");
  }

  private static Expression replaced(Expression node, Map<Expression, Attribute> results) {
    Attribute result = node instanceof WindowExpression ? results.get(node) : null;
    return result != null ? result : node.mapChildren(child -> replaced(child, results));
  }

  /** What one step computes: ranks, or aggregates that end at the same row. */
  private enum Frame {
    RANKS,
    TO_ROW,
    TO_LAST_PEER,
    WHOLE
  }
}
