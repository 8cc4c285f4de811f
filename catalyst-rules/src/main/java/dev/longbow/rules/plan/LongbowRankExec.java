package dev.longbow.rules.plan;

import dev.longbow.core.backend.TopN;
import dev.longbow.core.operator.RankStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.vector.SortKey;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Declined;
import dev.longbow.rules.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** A window whose functions are all ranks, over rows that come sorted. */
public final class LongbowRankExec extends PipelinedExec {
  private final Seq<NamedExpression> functions;
  private final Seq<Expression> groups;
  private final Seq<SortOrder> order;

  public LongbowRankExec(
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
    Expression named =
        function instanceof AggregateExpression aggregate
            ? aggregate.aggregateFunction()
            : function;
    throw new Declined("the window function " + named.prettyName());
  }

  @Override
  public List<Step> steps(boolean running) {
    List<TopN.Ranking> rankings = new ArrayList<>();
    for (NamedExpression named : Scala.list(functions)) {
      Expression value = named instanceof Alias alias ? alias.child() : (Expression) named;
      rankings.add(
          rankingOf(value instanceof WindowExpression window ? window.windowFunction() : value));
    }
    Columns columns = new Columns(input());
    Translator translator = translator(running);
    List<Integer> groupKeys = columns.addKeys(Scala.list(groups), translator);
    List<Integer> orderKeys =
        columns.addOrder(Scala.list(order), translator).stream().map(SortKey::column).toList();
    return columns.around(new RankStep(columns.types(), groupKeys, orderKeys, rankings));
  }
}
