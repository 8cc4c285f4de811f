package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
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
