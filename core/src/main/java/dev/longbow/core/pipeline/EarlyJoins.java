package dev.longbow.core.pipeline;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.Chunks;
import dev.longbow.core.operator.JoinSpec;
import dev.longbow.core.operator.OperatorContext;
import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.operator.SharedTable;
import dev.longbow.core.operator.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Applies what a pipeline's shared join tables know before the joins themselves run: their keys let
 * the scan skip, and the most selective tables are probed first.
 */
final class EarlyJoins {
  private final List<Step> steps;
  private final List<Integer> positions;
  private final List<SharedTable> tables;

  EarlyJoins(List<Step> steps, OperatorContext context) {
    this.steps = steps;
    positions =
        IntStream.range(0, steps.size())
            .filter(i -> steps.get(i) instanceof SharedJoinStep)
            .boxed()
            .toList();
    tables =
        SharedTable.acquire(
            positions.stream().map(i -> (SharedJoinStep) steps.get(i)).toList(), context);
  }

  /** A condition on the pipeline's input that every row which survives the joins meets. */
  @Nullable Expr scanFilter() {
    Expr all = null;
    for (int join = 0; join < positions.size(); join++) {
      List<Integer> keys = keysAt(0, join);
      for (int key = 0; key < keys.size(); key++) {
        Expr filter =
            keys.get(key) < 0 ? null : tables.get(join).keys().get(key).asFilter(keys.get(key));
        if (filter != null) {
          all = all == null ? filter : new Expr.And(all, filter);
        }
      }
    }
    return all;
  }

  /** The input of a step; for the first join, less the rows that later joins will drop. */
  ChunkStream before(Step step, ChunkStream input, OperatorContext context) {
    if (positions.size() < 2
        || !(step instanceof SharedJoinStep first)
        || !first.id().equals(join(0).id())) {
      return input;
    }
    List<DataType> types = first.spec().probe().types();
    List<SelectiveProbes.Candidate> candidates = new ArrayList<>();
    for (int join = 0; join < positions.size(); join++) {
      List<Integer> keys = keysAt(positions.get(0), join);
      if (!keys.isEmpty() && !keys.contains(-1)) {
        JoinTable.Prober prober =
            context.own(tables.get(join).table().prober(types, keys, null, false));
        candidates.add(new SelectiveProbes.Candidate(prober, join == 0));
      }
    }
    return Chunks.map(input, new SelectiveProbes(candidates)::apply);
  }

  private SharedJoinStep join(int index) {
    return (SharedJoinStep) steps.get(positions.get(index));
  }

  /**
   * A join's probe keys as input columns of an earlier step, with -1 for a key that is none. Empty
   * if the join keeps rows without a match.
   */
  private List<Integer> keysAt(int position, int join) {
    JoinSpec spec = join(join).spec();
    if (!spec.dropsUnmatchedProbeRows()) {
      return List.of();
    }
    List<Integer> columns = new ArrayList<>();
    for (int key : spec.probe().keys()) {
      int column = key;
      for (int i = positions.get(join) - 1; i >= position && column >= 0; i--) {
        // A row that is dropped early can no longer raise its error.
        column = steps.get(i).canFail() ? -1 : steps.get(i).origin(column);
      }
      columns.add(column);
    }
    return columns;
  }
}
