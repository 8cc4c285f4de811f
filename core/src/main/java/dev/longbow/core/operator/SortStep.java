package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.memory.Reservation;
import dev.longbow.core.memory.SpillFile;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** A stable sort of any size: what does not fit in memory is spilled in runs and merged. */
public record SortStep(List<DataType> output, List<SortKey> order) implements Step {
  private static final int MAX_RUNS_MERGED = 48;

  @Override
  public ChunkStream open(ChunkStream input, OperatorContext context) {
    return Chunks.lazy(() -> sort(input, context));
  }

  private ChunkStream sort(ChunkStream input, OperatorContext context) {
    Reservation memory = context.reserve();
    List<SpillFile> runs = new ArrayList<>();
    Feed feed = new Feed(input, context.forecast());
    long budget = 0;
    boolean ended = false;
    while (!ended) {
      Accumulator sorter = context.own(context.backend().sorter(output, order));
      ended = feed.fill(sorter, memory);
      if (ended && runs.isEmpty()) {
        return context.releasing(context.drain(sorter), memory);
      }
      budget = Math.max(budget, sorter.sizeInBytes());
      runs.add(spill(context.drain(sorter), context));
    }
    // Merging holds each run's batch as read, as cut, and inside a sorter.
    long perRun = 3 * runs.stream().mapToLong(SpillFile::largestBatchBytes).max().orElseThrow();
    int width = (int) Math.max(2, Math.min(MAX_RUNS_MERGED, budget / (perRun + 1)));
    while (runs.size() > width) {
      List<SpillFile> longer = new ArrayList<>();
      for (int first = 0; first < runs.size(); first += width) {
        List<SpillFile> some = runs.subList(first, Math.min(runs.size(), first + width));
        longer.add(spill(RunMerger.merge(this, some, context), context));
      }
      runs = longer;
    }
    return context.releasing(RunMerger.merge(this, runs, context), memory);
  }

  private SpillFile spill(ChunkStream sorted, OperatorContext context) {
    SpillFile run = context.newSpillFile(output);
    FrameWriter encoder = new FrameWriter();
    BatchStream batches = Chunks.toHost(sorted);
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      run.write(batch, encoder);
    }
    run.finish();
    return run;
  }
}
