package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;

/** One value for every row. Its vectors are filled once, and grow with the batches. */
final class LiteralNode implements Node {
  private final Vector single;
  private final Constant constant;
  private Vector repeated;

  LiteralNode(Expr.Literal literal) {
    single = Vectors.single(literal.type(), literal.value());
    constant = new Constant(literal.type(), literal.value());
    repeated = single;
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    return constant.repeat(input.rows());
  }

  @Override
  public Vector flat(Batch input, Scratch into) {
    int count = input.rows();
    if (repeated.size() < count) {
      repeated = single.take(Rows.zeros(count), count, new Scratch());
    }
    return Vectors.with(repeated, count, repeated.nulls());
  }
}
