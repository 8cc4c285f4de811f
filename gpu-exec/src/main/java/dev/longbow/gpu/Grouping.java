package dev.longbow.gpu;

import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.GroupByAggregation;
import ai.rapids.cudf.GroupByAggregationOnColumn;
import ai.rapids.cudf.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group-by, to which every call adds its aggregations. Null is a key like any other. */
final class Grouping {
  private final int keyCount;
  private final List<ColumnVector> columns;
  private final List<GroupByAggregationOnColumn> aggregations = new ArrayList<>();
  private @Nullable Table result;

  Grouping(List<ColumnVector> keys) {
    keyCount = keys.size();
    columns = new ArrayList<>(keys);
  }

  /** The aggregate of each group, null if it has no value, which is at hand after {@link #run}. */
  Supplier<ColumnVector> add(GroupByAggregation aggregation, ColumnVector values) {
    int ordinal = columns.size();
    columns.add(values);
    aggregations.add(aggregation.onColumn(ordinal));
    return () -> Objects.requireNonNull(result).getColumn(ordinal);
  }

  /**
   * The sum of integers, in 128 bits. Adding those atomically is a retry loop that few groups make
   * slow, so narrower values are summed as two halves, which cannot overflow 64 bits.
   */
  Supplier<ColumnVector> addWideSum(ColumnVector values, Ops ops) {
    if (values.getType().equals(DeviceTypes.INT128)) {
      return add(GroupByAggregation.sum(), values);
    }
    ColumnVector longs = ops.cast(values, DType.INT64);
    Supplier<ColumnVector> high =
        add(GroupByAggregation.sum(), ops.apply(longs, BinaryOp.SHIFT_RIGHT, Integer.SIZE));
    Supplier<ColumnVector> low =
        add(GroupByAggregation.sum(), ops.apply(longs, BinaryOp.BITWISE_AND, 0xffffffffL));
    return () ->
        ops.apply(
            ops.apply(ops.cast(high.get(), DeviceTypes.INT128), BinaryOp.MUL, 1L << Integer.SIZE),
            BinaryOp.ADD,
            ops.cast(low.get(), DeviceTypes.INT128));
  }

  /** Returns the keys of the groups. */
  List<ColumnVector> run(Ops ops) {
    int[] keys = IntStream.range(0, keyCount).toArray();
    Table groups =
        ops.keep(
            ops.table(columns)
                .groupBy(keys)
                .aggregate(aggregations.toArray(GroupByAggregationOnColumn[]::new)));
    result = groups;
    return Arrays.stream(keys).mapToObj(groups::getColumn).toList();
  }
}
