package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Counts rows, or those where a column is not null. */
final class Count implements Aggregate {
  private final List<Integer> arguments;
  private long[] counts = {};

  Count(AggregateCall call) {
    arguments = call.arguments();
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(GroupedRows rows, Scratch scratch) {
    int count = rows.batch().rows();
    int[] groups = rows.groups();
    long[] totals = counts;
    boolean[] nulls =
        arguments.isEmpty() || !rows.batch().mayHaveNulls(arguments.get(0))
            ? null
            : rows.batch().column(arguments.get(0)).nulls();
    if (nulls != null) {
      for (int i = 0; i < count; i++) {
        totals[groups[i]] += nulls[i] ? 0 : 1;
      }
    } else if (rows.grouped()) {
      for (int i = 0; i < count; i++) {
        totals[groups[i]]++;
      }
    } else {
      totals[0] += count;
    }
  }

  @Override
  public long sizeInBytes() {
    return 8L * counts.length;
  }

  @Override
  public List<Vector> results(int groups) {
    return List.of(new LongVector(DataTypes.LongType, groups, counts, null));
  }
}
