package dev.longbow.cpu.expr;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.cpu.view.Selection;

/** Narrows a chunk to the rows where a condition is true, reading no other column. */
public final class RowFilter implements Evaluator {
  private final Node condition;
  private final Scratch scratch = new Scratch();

  public RowFilter(Expr condition) {
    this.condition = Compiler.compileCondition(condition);
  }

  /** The rows where the condition is true, valid until the next call. */
  public Matches select(Batch input) {
    return condition.match(input, scratch.child(0));
  }

  @Override
  public Chunk apply(Chunk input) {
    Matches passed = select(input.toHost());
    return passed.count() == input.rows()
        ? input
        : new Selection(input.toHost(), passed.rows(), passed.count(), scratch.child(1));
  }
}
