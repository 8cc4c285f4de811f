package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Sums doubles in the order of the rows. */
final class DoubleSum extends ValueAggregate {
  private double[] sums = {};

  DoubleSum(AggregateCall call) {
    super(call);
  }

  @Override
  void growState(int groups) {
    sums = Arrays.copyOf(sums, groups);
  }

  @Override
  int bytesPerGroup() {
    return Double.BYTES;
  }

  @Override
  void add(Vector vector, int[] groups, boolean grouped, Scratch scratch) {
    double[] values = ((DoubleVector) vector).values();
    double[] totals = sums;
    int count = vector.size();
    if (grouped) {
      for (int i = 0; i < count; i++) {
        totals[groups[i]] += values[i];
      }
    } else {
      double total = totals[0];
      for (int i = 0; i < count; i++) {
        total += values[i];
      }
      totals[0] = total;
    }
  }

  @Override
  public List<Vector> results(int groups) {
    return List.of(new DoubleVector(DataTypes.DoubleType, groups, sums, nulls(groups)));
  }
}
