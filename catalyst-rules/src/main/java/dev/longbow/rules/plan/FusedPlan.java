package dev.longbow.rules.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import dev.longbow.core.vector.BatchStream;
import java.util.Collection;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import dev.longbow.rules.translate.Columns;
import org.apache.spark.sql.types.DataType;
import java.util.Deque;
import dev.longbow.core.operator.EvaluateAllStep;
import org.apache.spark.sql.execution.FileSourceScanExec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.core.operator.ProjectStep;
import org.apache.spark.rdd.RDD;
import dev.longbow.rules.Scala;
import dev.longbow.core.scan.ScanRequest;
import java.io.Serializable;
import dev.longbow.rules.Settings;
import org.apache.spark.sql.execution.SparkPlan;
import dev.longbow.core.operator.Step;
import java.util.function.Supplier;
import dev.longbow.core.operator.TopNStep;

/** A chain of pipelined nodes as one pipeline over the node below them. */
record FusedPlan(SparkPlan source, @Nullable SparkPlan otherSource, Pipeline pipeline) {
  /** What a task makes of the pipeline's output. */
  interface Sink<U> extends Serializable {
    Supplier<@Nullable U> start(int partition, BatchStream output);
  }

  static FusedPlan of(SparkPlan top) {
    return of(top, List.of());
  }

  /** With further steps after the top node's own. */
  static FusedPlan of(SparkPlan top, List<Step> after) {
    Deque<Pipeline.Stage> stages = new ArrayDeque<>();
    if (!after.isEmpty()) {
      stages.add(new Pipeline.Stage(after, new NodeMeter(Map.of())));
    }
    SparkPlan source = top;
    SparkPlan other = null;
    while (other == null && source instanceof PipelinedExec node) {
      stages.addFirst(node.stage());
      source = node.streamed();
      other = node instanceof LongbowShuffledJoinExec join ? join.built() : null;
    }
    Settings settings = new Settings(top.conf());
    return new FusedPlan(
        source,
        other,
        new Pipeline(Columns.typesOf(Scala.list(source.output())), withDeferredErrors(stages), settings.backend(), settings.operatorMemory()));
  }

  /** Spark sorts whole rows before it keeps the best, so it meets errors in rows that we drop. */
  private static List<Pipeline.Stage> withDeferredErrors(Collection<Pipeline.Stage> stages) {
    List<Pipeline.Stage> result = new ArrayList<>();
    boolean deferred = false;
    for (Pipeline.Stage stage : stages) {
      List<Step> steps = new ArrayList<>();
      for (Step step : stage.steps()) {
        if (deferred && step instanceof TopNStep) {
          steps.add(new EvaluateAllStep(step.output()));
        }
        deferred |= step instanceof ProjectStep && step.canFail();
        steps.add(step);
      }
      result.add(new Pipeline.Stage(steps, stage.meter()));
    }
    return result;
  }

  RDD<ColumnarBatch> batches() {
    return run(ColumnarBatch.class, (partition, output) -> Tasks.toSpark(output));
  }

  <U> RDD<U> run(Class<U> type, Sink<U> sink) {
    Pipeline own = pipeline;
    boolean readsFiles = source instanceof FileSourceScanExec || LocalBuildRows.isLongbowScan(source);
    List<RDD<ColumnarBatch>> inputs = new ArrayList<>(List.of(source.executeColumnar()));
    List<DataType> otherTypes = new ArrayList<>();
    if (otherSource != null) {
      inputs.add(otherSource.executeColumnar());
      otherTypes.addAll(Columns.typesOf(Scala.list(otherSource.output())));
    }
    return Tasks.run(
        inputs,
        type,
        (partition, batches) ->
            sink.start(
                partition,
                own.run(
                    request -> Tasks.fromSpark(batches.get(0), own.input(), readsFiles ? request : ScanRequest.DEFAULT),
                    batches.size() == 1 ? null : Tasks.fromSpark(batches.get(1), otherTypes, ScanRequest.DEFAULT))));
  }
}
