package dev.longbow.rules.plan;

import dev.longbow.core.operator.AggregateStep;
import dev.longbow.core.operator.FilterStep;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.operator.TopNStep;
import dev.longbow.core.pipeline.DeferredErrors;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.rules.Scala;
import dev.longbow.rules.Settings;
import dev.longbow.rules.translate.Columns;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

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
        new Pipeline(
            Columns.typesOf(Scala.list(source.output())),
            DeferredErrors.asInSpark(stages),
            settings.backend(),
            settings.operatorMemory()));
  }

  RDD<ColumnarBatch> batches() {
    List<Step> steps = pipeline.steps();
    List<DataType> failingTypes =
        steps.stream().anyMatch(DeferredErrors::arise)
            ? steps.get(steps.size() - 1).output()
            : List.of();
    return run(ColumnarBatch.class, (partition, output) -> Tasks.toSpark(output, failingTypes));
  }

  /** Whether rows stream into a partial result, after which no one can tell where splits ended. */
  private boolean hidesSplits() {
    return pipeline.steps().stream()
        .dropWhile(
            step ->
                step instanceof FilterStep
                    || step instanceof ProjectStep
                    || step instanceof SharedJoinStep)
        .findFirst()
        .filter(
            step ->
                step instanceof TopNStep
                    || (step instanceof AggregateStep sums && sums.unreduced() != null))
        .isPresent();
  }

  <U> RDD<U> run(Class<U> type, Sink<U> sink) {
    Pipeline own = pipeline;
    FileSourceScanExec files = LongbowWideScanExec.filesOf(source);
    boolean readsFiles = files != null || LocalBuildRows.isLongbowScan(source);
    RDD<ColumnarBatch> streamed = source.executeColumnar();
    List<RDD<ColumnarBatch>> inputs =
        new ArrayList<>(
            List.of(files != null && hidesSplits() ? LongerSplits.of(files, streamed) : streamed));
    List<DataType> otherTypes = new ArrayList<>();
    if (otherSource != null) {
      inputs.add(otherSource.executeColumnar());
      otherTypes.addAll(Columns.typesOf(Scala.list(otherSource.output())));
    }
    long[] expectedRows = ShuffledRows.byTask(source);
    return Tasks.run(
        inputs,
        type,
        (partition, batches) ->
            sink.start(
                partition,
                own.run(
                    new Input(
                        batches.get(0),
                        own.input(),
                        readsFiles,
                        partition < expectedRows.length ? expectedRows[partition] : 0),
                    batches.size() == 1
                        ? null
                        : Tasks.fromSpark(batches.get(1), otherTypes, ScanRequest.DEFAULT))));
  }

  private record Input(
      Iterator<ColumnarBatch> batches, List<DataType> types, boolean isScan, long expectedRows)
      implements Pipeline.Source {
    @Override
    public BatchStream open(ScanRequest request) {
      return Tasks.fromSpark(batches, types, isScan ? request : ScanRequest.DEFAULT);
    }
  }
}
