package dev.longbow.rules.plan;

import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Translator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Several projections of each row, for grouping sets and several DISTINCT aggregates. */
public final class LongbowExpandExec extends PipelinedExec {
  private final Seq<Seq<Expression>> projections;

  public LongbowExpandExec(Seq<Seq<Expression>> projections, SparkPlan child, Shape shape) {
    super(List.of(projections), List.of(child), shape);
    this.projections = projections;
  }

  @Override
  public List<Step> steps(boolean running) {
    Translator translator = translator(running);
    return List.of(
        new ProjectStep(
            Scala.list(projections).stream()
                .map(each -> Scala.list(each).stream().map(translator::translate).toList())
                .toList()));
  }
}
