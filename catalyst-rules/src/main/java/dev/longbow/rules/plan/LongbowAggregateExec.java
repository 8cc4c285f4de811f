package dev.longbow.rules.plan;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Aggregates;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.Seq;

/** Any stage of an aggregate, by hashing. Its arguments mean what those of Spark's node do. */
public final class LongbowAggregateExec extends PipelinedExec {
  private final Seq<NamedExpression> grouping;
  private final Seq<AggregateExpression> functions;
  private final Seq<Attribute> functionResults;
  private final Seq<NamedExpression> results;
  private final boolean partial;

  /** A partial aggregate's groups may repeat, as a later one merges them. */
  public LongbowAggregateExec(
      Seq<NamedExpression> grouping,
      Seq<AggregateExpression> functions,
      Seq<Attribute> functionResults,
      Seq<NamedExpression> results,
      boolean partial,
      SparkPlan child,
      Shape shape) {
    super(List.of(grouping, functions, functionResults, results, partial), List.of(child), shape);
    this.grouping = grouping;
    this.functions = functions;
    this.functionResults = functionResults;
    this.results = results;
    this.partial = partial;
  }

  @Override
  public List<Step> steps(boolean running) {
    List<NamedExpression> keys = Scala.list(grouping);
    Aggregates aggregates = new Aggregates(input(), keys, translator(running));
    List<Expr> inputs = ProjectStep.columns(Columns.typesOf(input()));
    // Partial buffers are the last columns, and are matched by position.
    int next =
        inputs.size()
            - Scala.list(functions).stream()
                .filter(LongbowAggregateExec::merges)
                .mapToInt(LongbowAggregateExec::width)
                .sum();
    List<Attribute> values =
        new ArrayList<>(keys.stream().map(NamedExpression::toAttribute).toList());
    List<Expr> columns = new ArrayList<>(ProjectStep.columns(Columns.typesOf(values)));
    boolean finishes =
        functions.isEmpty()
            || Scala.list(functions).stream().anyMatch(LongbowAggregateExec::finishes);
    for (AggregateExpression call : Scala.list(functions)) {
      AggregateFunction function = call.aggregateFunction();
      List<Expr> buffer;
      if (merges(call)) {
        buffer = aggregates.merge(function, inputs.subList(next, next + width(call)));
        next += width(call);
      } else {
        buffer = aggregates.update(function, Scala.optional(call.filter()).orElse(null));
      }
      columns.addAll(finishes ? List.of(evaluate(function, buffer, running)) : buffer);
    }
    List<Step> steps = aggregates.steps(partial);
    steps.add(ProjectStep.of(columns));
    if (finishes) {
      values.addAll(Scala.list(functionResults));
      Translator translator = new Translator(running).bind(values, 0);
      steps.add(
          ProjectStep.of(
              Scala.list(results).stream()
                  .map(each -> translator.translate((Expression) each))
                  .toList()));
    }
    return steps;
  }

  private static Expr evaluate(AggregateFunction function, List<Expr> buffer, boolean running) {
    Translator translator = new Translator(running);
    for (int i = 0; i < buffer.size(); i++) {
      translator.bind(function.aggBufferAttributes().apply(i), buffer.get(i));
    }
    return translator.translate(((DeclarativeAggregate) function).evaluateExpression());
  }

  private static boolean merges(AggregateExpression call) {
    return call.mode().equals(PartialMerge$.MODULE$) || call.mode().equals(Final$.MODULE$);
  }

  private static boolean finishes(AggregateExpression call) {
    return call.mode().equals(Complete$.MODULE$) || call.mode().equals(Final$.MODULE$);
  }

  private static int width(AggregateExpression call) {
    return call.aggregateFunction().aggBufferAttributes().size();
  }

  @Override
  boolean canSpill() {
    return !partial;
  }

  /** Numbers the node's own attributes too, so that equal aggregates are seen to be equal. */
  @Override
  public SparkPlan doCanonicalize() {
    List<Attribute> known = new ArrayList<>(input());
    Scala.list(grouping).forEach(key -> known.add(key.toAttribute()));
    known.addAll(Scala.list(functionResults));
    for (AggregateExpression call : Scala.list(functions)) {
      known.addAll(Scala.list(call.aggregateFunction().inputAggBufferAttributes()));
    }
    var positions = package$.MODULE$.AttributeSeq(Scala.seq(known));
    return mapExpressions(
            expression ->
                expression instanceof Alias alias
                    ? new Alias(
                        QueryPlan.normalizeExpressions(alias.child(), positions),
                        "",
                        ExprId.apply(0),
                        alias.qualifier(),
                        Option.empty(),
                        Scala.seq(List.of()))
                    : QueryPlan.normalizeExpressions(expression, positions))
        .withNewChildren(Scala.seq(List.of(child(0).canonicalized())));
  }

  /** Buffers and function results are this node's own, though no child has them. */
  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.fromAttributeSets(
            Scala.seq(Scala.list(expressions()).stream().map(Expression::references).toList()))
        .filter(attribute -> !inputSet().contains(attribute));
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(
            List.of(
                "keys=" + grouping.mkString("[", ", ", "]"),
                "functions=" + functions.mkString("[", ", ", "]")))
        .iterator();
  }
}
