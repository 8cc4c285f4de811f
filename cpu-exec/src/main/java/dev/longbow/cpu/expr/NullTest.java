package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;

/** Whether a value is null, or whether it is not. */
record NullTest(Node operand, boolean wanted) implements Node {
  @Override
  public Vector evaluate(Batch input, Scratch into) {
    return match(input, into.child(0)).toVector(input.rows(), into.child(1));
  }

  @Override
  public Matches match(Batch input, Scratch into) {
    int count = input.rows();
    boolean[] nulls =
        operand.mayBeNull(input) ? operand.evaluate(input, into.child(0)).nulls() : null;
    if (nulls == null) {
      return Matches.all(wanted ? 0 : count);
    }
    int[] rows = into.ints(count);
    return new Matches(rows, Rows.where(nulls, wanted, count, rows), null);
  }
}
