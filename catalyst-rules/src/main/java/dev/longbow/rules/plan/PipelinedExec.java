package dev.longbow.rules.plan;

import dev.longbow.core.operator.Step;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Translator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A node that runs as steps of a pipeline. A chain of them runs as one, in the tasks of the
 * topmost.
 */
public abstract class PipelinedExec extends LongbowExec {
  private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

  PipelinedExec(List<Object> arguments, List<SparkPlan> children, Shape shape) {
    super(arguments, children, shape);
  }

  /**
   * Translates the node.
   *
   * @param running false while planning, when subqueries and broadcasts have no results yet
   * @throws Declined if it cannot be done exactly
   */
  public abstract List<Step> steps(boolean running);

  /** The child whose rows flow through the steps. */
  SparkPlan streamed() {
    return child(0);
  }

  final List<Attribute> input() {
    return Scala.list(streamed().output());
  }

  final Translator translator(boolean running) {
    return new Translator(running).bind(input(), 0);
  }

  /** Waits for the node's subqueries, as Spark does before it executes a node. */
  final Pipeline.Stage stage() {
    Supplier<Pipeline.Stage> stage = () -> new Pipeline.Stage(steps(true), NodeMeter.of(metrics()));
    return subqueries().isEmpty() ? stage.get() : executeQuery(stage::get);
  }

  boolean canSpill() {
    return false;
  }

  @Override
  public final synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics = NodeMeter.create(sparkContext(), canSpill());
    }
    return metrics;
  }

  @Override
  public final RDD<ColumnarBatch> doExecuteColumnar() {
    return FusedPlan.of(this).batches();
  }
}
