package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.Bounds;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** The least or the greatest of values stored as ints or longs. */
final class IntegerExtreme extends ValueAggregate {
  private final DataType type;
  private final boolean greatest;
  private long[] extremes = {};

  IntegerExtreme(AggregateCall call) {
    super(call);
    type = call.outputs().get(0);
    greatest = call.kind() == AggregateCall.Kind.MAX;
  }

  @Override
  void growState(int groups) {
    int known = extremes.length;
    extremes = Arrays.copyOf(extremes, groups);
    Arrays.fill(extremes, known, groups, greatest ? Long.MIN_VALUE : Long.MAX_VALUE);
  }

  @Override
  int bytesPerGroup() {
    return Long.BYTES + Integer.BYTES;
  }

  @Override
  void add(Vector vector, int[] groups, boolean grouped, Scratch scratch) {
    long[] best = extremes;
    if (!grouped) {
      Bounds bounds = Bounds.of(vector);
      best[0] = greatest ? Math.max(best[0], bounds.max()) : Math.min(best[0], bounds.min());
      return;
    }
    long[] values = Vectors.longs(vector, scratch);
    long flip = greatest ? -1 : 0;
    int count = vector.size();
    for (int i = 0; i < count; i++) {
      best[groups[i]] = Math.min(best[groups[i]] ^ flip, values[i] ^ flip) ^ flip;
    }
  }

  @Override
  public List<Vector> results(int groups) {
    return List.of(Vectors.ofLongs(type, groups, extremes, nulls(groups), new Scratch()));
  }
}
