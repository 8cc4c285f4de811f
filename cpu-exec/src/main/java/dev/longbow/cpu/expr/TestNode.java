package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import org.apache.spark.sql.types.DataTypes;

/** Adds nulls to a {@link RowTest}. */
record TestNode(Operands operands, RowTest test) implements Node.Test {
  @Override
  public Matches match(Batch input, Scratch into) {
    int total = input.rows();
    Vector[] values = operands.evaluate(input, true, into.child(0));
    int[] rows = into.ints(total);
    Matches passed = new Matches(rows, test.select(values, total, rows, into.child(1)), null);
    boolean[] nulls = Vectors.anyNull(values, total, into);
    if (nulls == null) {
      return passed;
    }
    int[] flags = passed.toVector(total, into.child(2)).values();
    return Matches.of(new IntVector(DataTypes.BooleanType, total, flags, nulls), into.child(3));
  }
}
