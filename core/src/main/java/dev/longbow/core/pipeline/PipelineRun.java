package dev.longbow.core.pipeline;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.operator.Chunks;
import dev.longbow.core.operator.OperatorContext;
import dev.longbow.core.operator.PartitionedJoinStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** One task's run of a pipeline. */
final class PipelineRun implements BatchStream {
  private final Pipeline pipeline;
  private final Pipeline.Source source;
  private final @Nullable BatchStream buildSide;
  private final TaskContext task = TaskContext.get();
  private final List<AutoCloseable> resources = new ArrayList<>();
  private @Nullable BatchStream output;
  private @Nullable Metered input;

  PipelineRun(Pipeline pipeline, Pipeline.Source source, @Nullable BatchStream buildSide) {
    this.pipeline = pipeline;
    this.source = source;
    this.buildSide = buildSide;
    task.addTaskCompletionListener((TaskCompletionListener) ended -> close());
  }

  @Override
  public @Nullable Batch next() {
    if (output == null) {
      output = Chunks.toHost(open());
    }
    Batch batch = output.next();
    if (batch == null) {
      close();
    }
    return batch;
  }

  private ChunkStream open() {
    Backend backend = Backends.open(pipeline.backend(), pipeline::runsOn);
    OperatorContext shared = newContext(backend);
    EarlyJoins joins = new EarlyJoins(pipeline.steps(), shared);
    BatchStream batches =
        shared.own(source.open(new ScanRequest(backend.batchRows(), joins.scanFilter())));
    input = new Metered(shared.load(batches, pipeline.input()));
    Metered last = input;
    for (Pipeline.Stage stage : pipeline.stages()) {
      OperatorContext context = newContext(backend);
      ChunkStream chunks = last;
      for (Step step : stage.steps()) {
        Step bound = step instanceof PartitionedJoinStep join ? join.reading(buildSide) : step;
        chunks = bound.open(joins.before(step, chunks, context), context);
      }
      Metered below = last;
      Metered own = new Metered(chunks);
      resources.add(
          () ->
              stage
                  .meter()
                  .record(
                      backend.ranOn(), own.rows, own.nanos - below.nanos, context.spilledBytes()));
      last = own;
    }
    return last;
  }

  private OperatorContext newContext(Backend backend) {
    OperatorContext context =
        new OperatorContext(backend, task, pipeline.memoryLimit(), this::shareRead);
    resources.add(context);
    return context;
  }

  private double shareRead() {
    long expected = source.expectedRows();
    return input == null || expected == 0 ? 0 : (double) input.rows / expected;
  }

  @Override
  public void close() {
    output = () -> null;
    List<AutoCloseable> open = new ArrayList<>(resources);
    resources.clear();
    Collections.reverse(open);
    OperatorContext.closeAll(open);
  }

  /** Counts a stream's rows and time, and is where a cancelled task stops. */
  private final class Metered implements ChunkStream {
    private final ChunkStream chunks;
    private long rows;
    private long nanos;

    Metered(ChunkStream chunks) {
      this.chunks = chunks;
    }

    @Override
    public @Nullable Chunk next() {
      task.killTaskIfInterrupted();
      long start = System.nanoTime();
      Chunk chunk = chunks.next();
      nanos += System.nanoTime() - start;
      rows += chunk == null ? 0 : chunk.rows();
      return chunk;
    }
  }
}
