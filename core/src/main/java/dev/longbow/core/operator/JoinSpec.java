package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.expr.Expr;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A hash join of any type, as the kinds of row that it emits. With pairs, the output is the probe
 * columns and then the build columns, and a row on its own has nulls for the other side. Without
 * pairs it is the columns of the one side that is kept.
 *
 * @param condition over the probe columns and then the build columns
 */
public record JoinSpec(Side probe, Side build, @Nullable Expr condition, boolean emitsPairs)
    implements Serializable {

  /** Which of a side's rows are emitted on their own. */
  public enum Keep {
    NONE,
    MATCHED,
    UNMATCHED,
    /** Every row, with one more column that says whether it matched. */
    FLAGGED
  }

  public record Side(List<DataType> types, List<Integer> keys, Keep keep) implements Serializable {
    List<DataType> flaggedTypes() {
      return Stream.concat(types.stream(), Stream.of(DataTypes.BooleanType)).toList();
    }
  }

  public List<DataType> output() {
    if (emitsPairs) {
      return Stream.concat(probe.types.stream(), build.types.stream()).toList();
    }
    Side kept = probe.keep == Keep.NONE ? build : probe;
    return kept.keep == Keep.FLAGGED ? kept.flaggedTypes() : kept.types;
  }

  /** Whether a probe row without a match leaves no trace. */
  public boolean dropsUnmatchedProbeRows() {
    return probe.keep == Keep.NONE || probe.keep == Keep.MATCHED;
  }

  boolean canFail() {
    return condition != null && condition.canFail();
  }

  boolean runsOn(Backend backend) {
    return build.types.stream().allMatch(backend::supports)
        && (condition == null || backend.supports(condition));
  }
}
