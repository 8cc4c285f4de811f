package dev.longbow.rules.plan;

import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Translator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** A projection. */
public final class LongbowProjectExec extends PipelinedExec {
  private final Seq<NamedExpression> columns;

  public LongbowProjectExec(Seq<NamedExpression> columns, SparkPlan child, Shape shape) {
    super(List.of(columns), List.of(child), shape);
    this.columns = columns;
  }

  @Override
  public List<Step> steps(boolean running) {
    Translator translator = translator(running);
    return List.of(
        ProjectStep.of(
            Scala.list(columns).stream()
                .map(each -> translator.translate((Expression) each))
                .toList()));
  }
}
