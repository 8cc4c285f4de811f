package dev.longbow.gpu;

import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.GroupByAggregation;
import dev.longbow.core.backend.AggregateCall;
import java.util.List;
import java.util.function.Supplier;

/** Counts, and sums of integers and doubles. A sum that must not wrap is kept in 128 bits. */
record SumReducer(AggregateCall call) implements Reducer {
  @Override
  public int width() {
    return 1;
  }

  @Override
  public List<ColumnVector> start(List<ColumnVector> arguments, int rows, Ops ops) {
    if (arguments.isEmpty()) {
      return List.of(ops.repeat(ops.number(1, DType.INT64), rows));
    }
    if (call.kind() == AggregateCall.Kind.COUNT) {
      return List.of(ops.cast(ops.isNotNull(arguments.get(0)), DType.INT64));
    }
    return List.of(ops.cast(arguments.get(0), DeviceTypes.of(call.outputs().get(0))));
  }

  @Override
  public Supplier<List<ColumnVector>> reduce(List<ColumnVector> state, Grouping grouping, Ops ops) {
    ColumnVector values = state.get(0);
    Supplier<ColumnVector> sum =
        call.overflow() == null || values.getType().equals(DType.FLOAT64)
            ? grouping.add(GroupByAggregation.sum(), values)
            : grouping.addWideSum(values, ops);
    return () -> List.of(sum.get());
  }

  @Override
  public List<ColumnVector> finish(List<ColumnVector> state, Ops ops) {
    ColumnVector sum = state.get(0);
    if (sum.getType().equals(DType.FLOAT64)) {
      // Spark's sum starts at 0.0, so it is never -0.0.
      return List.of(ops.apply(sum, BinaryOp.ADD, 0));
    }
    ColumnVector narrow = ops.cast(sum, DType.INT64);
    AggregateCall.Failure overflow = call.overflow();
    if (overflow != null
        && Ops.size(
                ops.rowsWhere(ops.test(sum, BinaryOp.NOT_EQUAL, ops.cast(narrow, sum.getType()))))
            > 0) {
      throw overflow.error();
    }
    return List.of(narrow);
  }
}
