package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;

/** A column of the input, untouched. */
record ColumnNode(int ordinal) implements Node {
  @Override
  public Vector evaluate(Batch input, Scratch into) {
    return input.column(ordinal);
  }

  @Override
  public boolean mayBeNull(Batch input) {
    return input.mayHaveNulls(ordinal);
  }
}
