package dev.longbow.rules.plan;

import dev.longbow.core.operator.Step;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Conditions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;

/** A filter. */
public final class LongbowFilterExec extends PipelinedExec {
  private final Expression condition;

  public LongbowFilterExec(Expression condition, SparkPlan child, Shape shape) {
    super(List.of(condition), List.of(child), shape);
    this.condition = condition;
  }

  @Override
  public List<Step> steps(boolean running) {
    return Conditions.steps(condition, Columns.typesOf(input()), translator(running));
  }
}
