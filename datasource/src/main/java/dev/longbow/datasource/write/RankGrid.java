package dev.longbow.datasource.write;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/**
 * The ranks of each key column, coded as its share of a curve's cell. Each partition has its own:
 * among all rows' ranks, the timestamps of one day's partition would take up a sliver of their
 * axis. Public because Spark's generated code calls it.
 */
public final class RankGrid implements Serializable {
  /** A partition with fewer sampled rows takes the ranks of the whole write. */
  private static final int LEAST_ROWS = 16;

  private final HilbertCurve curve;
  private final long[] partitions;
  private final List<ColumnRanks[]> byPartition = new ArrayList<>();
  private final ColumnRanks[] overall;

  private record WeightedRow(UnsafeRow row, double weight) {}

  /** Each sampled row holds the keys, and then the hash of its partition. */
  RankGrid(List<DataType> types, List<KeySample> samples) {
    curve = new HilbertCurve(types.size());
    Map<Long, List<WeightedRow>> groups = new TreeMap<>();
    for (KeySample sample : samples) {
      for (UnsafeRow row : sample.rows()) {
        groups
            .computeIfAbsent(row.getLong(types.size()), hash -> new ArrayList<>())
            .add(new WeightedRow(row, (double) sample.total() / sample.rows().size()));
      }
    }
    overall = axes(types, groups.values().stream().flatMap(List::stream).toList());
    boolean isOnePartition = groups.size() == 1;
    groups.values().removeIf(rows -> isOnePartition || rows.size() < LEAST_ROWS);
    partitions = groups.keySet().stream().mapToLong(Long::longValue).toArray();
    groups.values().forEach(rows -> byPartition.add(axes(types, rows)));
  }

  private ColumnRanks[] axes(List<DataType> types, List<WeightedRow> rows) {
    ColumnRanks[] axes = new ColumnRanks[types.size()];
    Arrays.setAll(
        axes,
        axis -> {
          DataType type = types.get(axis);
          List<ColumnRanks.Sampled> values =
              rows.stream()
                  .map(
                      one ->
                          new ColumnRanks.Sampled(
                              InternalRow.copyValue(one.row().get(axis, type)), one.weight()))
                  .toList();
          return new ColumnRanks(type, values, curve.side(), rank -> curve.spread(axis, rank));
        });
    return axes;
  }

  public ColumnRanks[] axesOf(long partition) {
    int found = Arrays.binarySearch(partitions, partition);
    return found < 0 ? overall : byPartition.get(found);
  }

  public long position(long cell) {
    return curve.position(cell);
  }

  @Override
  public String toString() {
    return "sampled ranks";
  }
}
