package dev.longbow.core.operator;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.expr.RowAggregates;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Picker;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatchRow;
import org.jspecify.annotations.Nullable;

/**
 * Adds to sorted rows the aggregates of their group, from its start to each row's last peer.
 *
 * @param peers the keys that neighbouring peers share; null if each row stands alone
 */
public record RunningStep(
    List<DataType> input,
    List<Integer> groups,
    @Nullable List<Integer> peers,
    RowAggregates functions)
    implements Step {

  @Override
  public List<DataType> output() {
    return Stream.concat(input.stream(), functions.types().stream()).toList();
  }

  @Override
  public boolean canFail() {
    return true;
  }

  @Override
  public ChunkStream open(ChunkStream rows, OperatorContext context) {
    return context.load(new Running(this, Chunks.toHost(rows), context), output());
  }

  private static final class Running implements BatchStream {
    private final boolean hasPeers;
    private final BatchStream batches;
    private final KeyChanges groups;
    private final KeyChanges peers;
    private final RowAggregates.State state;
    private final Scratch scratch = new Scratch();
    private final Picker picker = new Picker();

    /** The rows of earlier batches whose last peer has not come. */
    private final HeldRows held;

    /** A row for each set of peers that ends in the current batch; the held rows' is the first. */
    private final List<VectorBuilder> results;

    private BatchStream released = () -> null;
    private @Nullable Batch current;
    private int[] resultOfRow = {};

    /** How many rows of the current batch have their result. */
    private int finished;

    private boolean finishedAreOut;
    private boolean isOpen;

    Running(RunningStep step, BatchStream batches, OperatorContext context) {
      this.batches = batches;
      hasPeers = step.peers != null;
      groups = new KeyChanges(step.input, step.groups);
      peers = new KeyChanges(step.input, Objects.requireNonNullElse(step.peers, List.of()));
      state = step.functions.start();
      held = new HeldRows(step.input, context);
      results = step.functions.types().stream().map(VectorBuilder::new).toList();
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        Batch early = released.next();
        if (early != null) {
          return withResults(early, new int[early.rows()]);
        }
        released = () -> null;
        if (current != null) {
          if (!finishedAreOut && finished > 0) {
            finishedAreOut = true;
            return withResults(picker.slice(current, 0, finished), resultOfRow);
          }
          held.add(current, finished, current.rows() - finished);
        }
        results.forEach(VectorBuilder::clear);
        current = batches.next();
        if (current != null) {
          aggregate(current);
        } else if (isOpen) {
          closePeers();
        } else {
          return null;
        }
      }
    }

    private void aggregate(Batch batch) {
      int rows = batch.rows();
      boolean[] newGroup = groups.in(batch);
      boolean[] newPeers = peers.in(batch);
      ColumnarBatchRow row =
          new ColumnarBatchRow(
              IntStream.range(0, batch.columnCount())
                  .mapToObj(batch::column)
                  .toArray(Vector[]::new));
      resultOfRow = scratch.ints(rows);
      finished = 0;
      finishedAreOut = false;
      for (int i = 0; i < rows; i++) {
        if (isOpen && (newGroup[i] || newPeers[i] || !hasPeers)) {
          closePeers();
          finished = i;
        }
        if (newGroup[i]) {
          state.reset();
        }
        resultOfRow[i] = results.get(0).size();
        row.rowId = i;
        state.add(row);
        isOpen = true;
      }
    }

    private void closePeers() {
      if (results.get(0).size() == 0) {
        released = held.release();
      }
      state.appendTo(results);
      isOpen = false;
    }

    private Batch withResults(Batch rows, int[] picks) {
      List<Vector> columns = new ArrayList<>();
      for (int i = 0; i < rows.columnCount(); i++) {
        columns.add(rows.column(i));
      }
      for (VectorBuilder values : results) {
        columns.add(values.build().take(picks, rows.rows(), scratch.child(columns.size())));
      }
      return Batch.of(rows.rows(), columns);
    }
  }
}
