package dev.longbow.gpu;

import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.GroupByAggregation;
import ai.rapids.cudf.Scalar;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * The state is how many rows had overflowed, and the sum in 128 bits. Values wide enough to wrap
 * that are summed as two halves: their last 19 digits, and the rest.
 */
record DecimalSumReducer(DecimalType input, DataType output) implements Reducer {
  /** Ten trillion values of this many digits still fit. */
  private static final int SAFE_DIGITS = 25;

  private static final BigInteger HALF = BigInteger.TEN.pow(19);

  @Override
  public int width() {
    return input.precision() > SAFE_DIGITS ? 3 : 2;
  }

  @Override
  public List<ColumnVector> start(List<ColumnVector> arguments, int rows, Ops ops) {
    ColumnVector overflows = ops.cast(ops.orElse(arguments.get(1), ops.bool(false)), DType.INT64);
    ColumnVector values = arguments.get(0);
    if (width() == 2) {
      return List.of(overflows, values);
    }
    return List.of(
        overflows,
        ops.apply(values, BinaryOp.MOD, half(ops)),
        ops.apply(values, BinaryOp.DIV, half(ops)));
  }

  @Override
  public Supplier<List<ColumnVector>> reduce(List<ColumnVector> state, Grouping grouping, Ops ops) {
    List<Supplier<ColumnVector>> sums = new ArrayList<>();
    sums.add(grouping.add(GroupByAggregation.sum(), state.get(0)));
    state.subList(1, width()).forEach(values -> sums.add(grouping.addWideSum(values, ops)));
    return () -> sums.stream().map(Supplier::get).toList();
  }

  @Override
  public List<ColumnVector> finish(List<ColumnVector> state, Ops ops) {
    ColumnVector overflowed = ops.test(state.get(0), BinaryOp.GREATER, 0);
    ColumnVector sum = state.get(1);
    if (width() == 3) {
      ColumnVector high =
          ops.apply(state.get(2), BinaryOp.ADD, ops.apply(sum, BinaryOp.DIV, half(ops)));
      overflowed = ops.or(overflowed, ops.exceeds(high, HALF));
      sum =
          ops.apply(
              ops.apply(high, BinaryOp.MUL, half(ops)),
              BinaryOp.ADD,
              ops.apply(sum, BinaryOp.MOD, half(ops)));
    }
    overflowed =
        ops.orElse(
            ops.or(overflowed, ops.exceeds(sum, ExactArithmetic.largest(output))), ops.bool(false));
    return List.of(
        ops.onlyWhere(ops.not(overflowed), ops.cast(sum, DeviceTypes.of(output))), overflowed);
  }

  private static Scalar half(Ops ops) {
    return ops.keep(DeviceTypes.integer(HALF, DeviceTypes.INT128));
  }
}
