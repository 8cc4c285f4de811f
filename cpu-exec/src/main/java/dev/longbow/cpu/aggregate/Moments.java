package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/** Count, mean and sum of squared deviations, by the same steps as Spark. */
final class Moments implements Aggregate {
  private final List<Integer> arguments;
  private double[] counts = {};
  private double[] means = {};
  private double[] squares = {};

  Moments(AggregateCall call) {
    arguments = call.arguments();
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    means = Arrays.copyOf(means, capacity);
    squares = Arrays.copyOf(squares, capacity);
  }

  @Override
  public void add(GroupedRows rows, Scratch scratch) {
    if (arguments.size() == 1) {
      update(argument(rows, 0, scratch), rows.groups());
    } else {
      merge(rows, scratch);
    }
  }

  private void update(DoubleVector values, int[] groups) {
    for (int i = 0; i < values.size(); i++) {
      if (!values.isNullAt(i)) {
        int group = groups[i];
        double delta = values.values()[i] - means[group];
        double step = delta / ++counts[group];
        means[group] += step;
        squares[group] += delta * (delta - step);
      }
    }
  }

  private void merge(GroupedRows rows, Scratch scratch) {
    double[] count = argument(rows, 0, scratch).values();
    DoubleVector mean = argument(rows, 1, scratch);
    double[] square = argument(rows, 2, scratch).values();
    int[] groups = rows.groups();
    for (int i = 0; i < mean.size(); i++) {
      if (!mean.isNullAt(i)) {
        int group = groups[i];
        double total = counts[group] + count[i];
        double delta = mean.values()[i] - means[group];
        double step = total == 0 ? 0 : delta / total;
        means[group] += step * count[i];
        squares[group] = squares[group] + square[i] + delta * step * counts[group] * count[i];
        counts[group] = total;
      }
    }
  }

  private DoubleVector argument(GroupedRows rows, int index, Scratch scratch) {
    return (DoubleVector) rows.batch().column(arguments.get(index)).flat(scratch.child(index));
  }

  @Override
  public long sizeInBytes() {
    return 3L * Double.BYTES * counts.length;
  }

  @Override
  public List<Vector> results(int groups) {
    return Stream.of(counts, means, squares)
        .<Vector>map(values -> new DoubleVector(DataTypes.DoubleType, groups, values, null))
        .toList();
  }
}
