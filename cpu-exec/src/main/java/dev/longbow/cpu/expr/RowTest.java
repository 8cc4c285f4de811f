package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;

/** A test that cannot fail, and is null where an operand is. */
interface RowTest {
  /**
   * Lists, in order, the rows of some flat vectors that pass, and returns how many there are. Null
   * rows may come out either way.
   */
  int select(Vector[] operands, int count, int[] rows, Scratch scratch);
}
