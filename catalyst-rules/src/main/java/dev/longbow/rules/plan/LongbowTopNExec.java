package dev.longbow.rules.plan;

import dev.longbow.core.backend.TopN;
import dev.longbow.core.operator.Step;
import dev.longbow.core.operator.TopNStep;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Translator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Drops, without sorting, the rows that cannot be among the best of their group. */
public final class LongbowTopNExec extends PipelinedExec {
  private final Seq<Expression> groups;
  private final Seq<SortOrder> order;
  private final TopN.Ranking ranking;
  private final int limit;

  public LongbowTopNExec(
      Seq<Expression> groups,
      Seq<SortOrder> order,
      TopN.Ranking ranking,
      int limit,
      SparkPlan child,
      Shape shape) {
    super(List.of(groups, order, ranking, limit), List.of(child), shape);
    this.groups = groups;
    this.order = order;
    this.ranking = ranking;
    this.limit = limit;
  }

  @Override
  public List<Step> steps(boolean running) {
    Columns columns = new Columns(input());
    Translator translator = translator(running);
    TopN spec =
        new TopN(
            columns.addKeys(Scala.list(groups), translator),
            columns.addOrder(Scala.list(order), translator),
            ranking,
            limit);
    return columns.around(new TopNStep(columns.types(), spec));
  }
}
