package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import org.apache.spark.sql.types.DataTypes;

/** Adds nulls to a {@link RowTest}. */
record TestNode(Operands operands, RowTest test) implements Node {
  @Override
  public Vector evaluate(Batch input, Scratch into) {
    int count = input.rows();
    Vector[] values = operands.evaluate(input, true, into.child(0));
    int[] flags = into.ints(count);
    test.test(values, count, flags, into.child(1));
    return new IntVector(DataTypes.BooleanType, count, flags, Vectors.anyNull(values, count, into));
  }
}
