package dev.longbow.gpu;

import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.GroupByAggregation;
import ai.rapids.cudf.Scalar;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.SortKey;
import java.util.List;
import java.util.function.Supplier;

/**
 * The aggregates that keep one row of a group. cuDF's own say nothing of NaN or of ties, so the
 * rows are put in order of preference and each group takes the least place among its own.
 */
record PickReducer(AggregateCall call) implements Reducer {
  @Override
  public int width() {
    return call.arguments().size();
  }

  @Override
  public List<ColumnVector> start(List<ColumnVector> arguments, int rows, Ops ops) {
    return arguments;
  }

  @Override
  public Supplier<List<ColumnVector>> reduce(List<ColumnVector> state, Grouping grouping, Ops ops) {
    ColumnVector key = state.get(width() - 1);
    if (width() == 1 && (key.getType().equals(DType.INT32) || key.getType().equals(DType.INT64))) {
      Supplier<ColumnVector> extreme =
          grouping.add(
              call.kind() == AggregateCall.Kind.MIN
                  ? GroupByAggregation.min()
                  : GroupByAggregation.max(),
              key);
      return () -> List.of(extreme.get());
    }
    ColumnVector rows = ops.rowNumbers(Ops.size(key));
    ColumnVector preferred = preference(key, rows, ops);
    ColumnVector places =
        ops.onlyWhere(
            isPositional() ? key : ops.isNotNull(key), ops.scatter(rows, preferred, rows));
    Supplier<ColumnVector> best = grouping.add(GroupByAggregation.min(), places);
    return () -> {
      Scalar none = ops.number(Ops.NO_ROW, DType.INT32);
      ColumnVector picked = ops.orElse(ops.gather(preferred, ops.orElse(best.get(), none)), none);
      return state.stream().map(column -> ops.gather(column, picked)).toList();
    };
  }

  /** The row numbers, best first. */
  private ColumnVector preference(ColumnVector key, ColumnVector rows, Ops ops) {
    int count = Ops.size(rows);
    SortKey byKey =
        new SortKey(
            0,
            call.kind() == AggregateCall.Kind.MIN || call.kind() == AggregateCall.Kind.MIN_BY,
            false);
    return switch (call.kind()) {
      case FIRST -> rows;
      case LAST ->
          ops.apply(ops.repeat(ops.number(count - 1L, DType.INT32), count), BinaryOp.SUB, rows);
      case MIN, MAX -> ops.stableOrder(List.of(key), List.of(byKey), count);
      default ->
          ops.stableOrder(List.of(key, rows), List.of(byKey, new SortKey(1, false, false)), count);
    };
  }

  private boolean isPositional() {
    return call.kind() == AggregateCall.Kind.FIRST || call.kind() == AggregateCall.Kind.LAST;
  }

  @Override
  public List<ColumnVector> finish(List<ColumnVector> state, Ops ops) {
    return isPositional()
        ? List.of(state.get(0), ops.orElse(state.get(1), ops.bool(false)))
        : state;
  }
}
