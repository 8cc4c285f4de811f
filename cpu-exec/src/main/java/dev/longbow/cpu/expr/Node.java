package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;

/**
 * A compiled expression, for one thread. It is evaluated on every row of the batch that it is
 * given, so rows that must not be evaluated are first left out by a {@link Selection}. Results live
 * in {@code into} or in the batch.
 */
interface Node {
  Vector evaluate(Batch input, Scratch into);

  /** The result without dictionary encoding. */
  default Vector flat(Batch input, Scratch into) {
    return evaluate(input, into.child(0)).flat(into.child(1));
  }

  /** For a boolean: the rows where it is not false. */
  default Matches match(Batch input, Scratch into) {
    return Matches.of((IntVector) flat(input, into.child(0)), into.child(1));
  }

  /** False only if no result is null and none needs working out to know it. */
  default boolean mayBeNull(Batch input) {
    return true;
  }
}
