package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;

/** The AND, OR or XOR of integers. */
final class Bitwise extends ValueAggregate {
  private final AggregateCall call;
  private long[] bits = {};

  Bitwise(AggregateCall call) {
    super(call);
    this.call = call;
  }

  @Override
  void growState(int groups) {
    int known = bits.length;
    bits = Arrays.copyOf(bits, groups);
    Arrays.fill(bits, known, groups, call.kind() == AggregateCall.Kind.BIT_AND ? -1 : 0);
  }

  @Override
  int bytesPerGroup() {
    return Long.BYTES + Integer.BYTES;
  }

  @Override
  void add(Vector vector, int[] groups, boolean grouped, Scratch scratch) {
    long[] values = Vectors.longs(vector, scratch);
    long[] results = bits;
    // OR is the XOR of the other two.
    long and = call.kind() == AggregateCall.Kind.BIT_XOR ? 0 : -1;
    long xor = call.kind() == AggregateCall.Kind.BIT_AND ? 0 : -1;
    for (int i = 0; i < vector.size(); i++) {
      long known = results[groups[i]];
      results[groups[i]] = (known & values[i] & and) ^ ((known ^ values[i]) & xor);
    }
  }

  @Override
  public List<Vector> results(int groups) {
    return List.of(
        Vectors.ofLongs(call.outputs().get(0), groups, bits, nulls(groups), new Scratch()));
  }
}
