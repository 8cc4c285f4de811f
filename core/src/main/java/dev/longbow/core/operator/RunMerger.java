package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.memory.SpillFile;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Picker;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs a round at a time. Of the batches at hand, one ends first; the rows up to that
 * end can be preceded by no unread row, so the back end sorts and emits them.
 */
final class RunMerger {
  private final SortStep sort;
  private final OperatorContext context;
  private final List<Run> runs = new ArrayList<>();

  private static final class Run {
    private final BatchStream batches;
    private final Picker picker = new Picker();
    private Batch batch = Batch.of(0, List.of());
    private int position;

    Run(BatchStream batches) {
      this.batches = batches;
    }

    /** Moves on from a used-up batch; false at the run's end. */
    boolean hasRows() {
      if (position == batch.rows()) {
        Batch next = batches.next();
        if (next == null) {
          return false;
        }
        batch = next;
        position = 0;
      }
      return true;
    }
  }

  private RunMerger(SortStep sort, List<SpillFile> files, OperatorContext context) {
    this.sort = sort;
    this.context = context;
    files.forEach(file -> runs.add(new Run(file.read())));
  }

  /** Ties keep the order of the files, which are removed at the end. */
  static ChunkStream merge(SortStep sort, List<SpillFile> files, OperatorContext context) {
    return context.releasing(
        Chunks.flatten(new RunMerger(sort, files, context)::nextRound),
        files.toArray(AutoCloseable[]::new));
  }

  private @Nullable ChunkStream nextRound() {
    runs.removeIf(run -> !run.hasRows());
    if (runs.isEmpty()) {
      return null;
    }
    int first = 0;
    for (int i = 1; i < runs.size(); i++) {
      Batch batch = runs.get(i).batch;
      if (compareWithEnd(batch, batch.rows() - 1, runs.get(first).batch) < 0) {
        first = i;
      }
    }
    List<Batch> slices = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      int end = endOfRound(run, runs.get(first).batch, i <= first);
      if (end > run.position) {
        slices.add(run.picker.slice(run.batch, run.position, end - run.position));
        run.position = end;
      }
    }
    Iterator<Batch> remaining = slices.iterator();
    ChunkStream chunks =
        context.load(() -> remaining.hasNext() ? remaining.next() : null, sort.output());
    if (slices.size() == 1) {
      return chunks;
    }
    Accumulator sorter = context.own(context.backend().sorter(sort.output(), sort.order()));
    for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
      sorter.add(chunk);
    }
    return context.drain(sorter);
  }

  private int endOfRound(Run run, Batch limit, boolean withTies) {
    int low = run.position;
    int high = run.batch.rows();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = compareWithEnd(run.batch, middle, limit);
      if (order < 0 || (order == 0 && withTies)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int compareWithEnd(Batch batch, int row, Batch other) {
    for (SortKey key : sort.order()) {
      int column = key.column();
      int order =
          RowOrder.compare(key, batch.column(column), row, other.column(column), other.rows() - 1);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
