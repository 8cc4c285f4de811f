package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.Cuda;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.GatherMap;
import ai.rapids.cudf.HashJoin;
import ai.rapids.cudf.NullEquality;
import ai.rapids.cudf.Table;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** cuDF's reusable hash table. A null matches nothing; NaN matches NaN, and -0.0 matches 0.0. */
final class KeyIndex implements AutoCloseable {
  private final Ops owned = new Ops();
  private final Table keys;
  private final boolean unique;
  private final @Nullable HashJoin hash;

  KeyIndex(Table source) {
    long rows = source.getRowCount();
    // Unequal nulls would all collide in cuDF's hash set, at quadratic cost.
    unique = rows == 0 || source.distinctCount(NullEquality.EQUAL) == rows;
    hash = rows == 0 ? null : owned.keep(new HashJoin(source, false));
    keys =
        owned.table(
            IntStream.range(0, source.getNumberOfColumns()).mapToObj(source::getColumn).toList());
    // Other threads probe it from their own streams.
    Cuda.DEFAULT_STREAM.sync();
  }

  boolean isUnique() {
    return unique;
  }

  KeyIndex distinct() {
    int[] all = IntStream.range(0, keys.getNumberOfColumns()).toArray();
    try (Table once = keys.dropDuplicates(all, Table.DuplicateKeepOption.KEEP_ANY, true)) {
      return new KeyIndex(once);
    }
  }

  /** No fewer than the pairs that {@link #pairs} would give. */
  long mostPairs(Table probe) {
    return unique || hash == null ? probe.getRowCount() : probe.innerJoinRowCount(hash);
  }

  /** The probe's row numbers and the build's, for each pair with equal keys, in no order. */
  List<ColumnVector> pairs(Table probe, Ops ops) {
    List<GatherMap> maps =
        hash == null
            ? List.of()
            : Stream.of(probe.innerJoinGatherMaps(hash)).map(ops::keep).toList();
    if (maps.isEmpty() || maps.get(0).getRowCount() == 0) {
      return Collections.nCopies(2, ops.keep(DeviceTypes.empty(DataTypes.IntegerType)));
    }
    return maps.stream()
        .map(
            map ->
                ops.keep(
                    new ColumnVector(
                        DType.INT32,
                        map.getRowCount(),
                        Optional.of(0L),
                        map.releaseBuffer(),
                        null,
                        null)))
        .toList();
  }

  @Override
  public void close() {
    owned.close();
  }
}
