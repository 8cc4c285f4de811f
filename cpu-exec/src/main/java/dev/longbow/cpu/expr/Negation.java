package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import org.apache.spark.sql.types.DataTypes;

/** The opposite of a boolean. */
record Negation(Node operand) implements Node {
  @Override
  public Vector evaluate(Batch input, Scratch into) {
    IntVector booleans = (IntVector) operand.flat(input, into.child(0));
    int count = booleans.size();
    int[] flags = flip(booleans.values(), count, into.ints(count));
    return new IntVector(DataTypes.BooleanType, count, flags, booleans.nulls());
  }

  private static int[] flip(int[] values, int count, int[] flags) {
    for (int i = 0; i < count; i++) {
      flags[i] = ~values[i] & 1;
    }
    return flags;
  }
}
