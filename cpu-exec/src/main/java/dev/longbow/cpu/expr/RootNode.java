package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.View;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A whole expression, compiled once it is known whether reading its columns can fail. */
final class RootNode implements Node {
  private final int[] ordinals;
  private final Function<Boolean, Node> compiler;
  private final Map<Boolean, Node> compiled = new HashMap<>();

  RootNode(Expr expr, Function<Boolean, Node> compiler) {
    this.ordinals = Exprs.columns(expr).stream().mapToInt(Expr.Column::ordinal).toArray();
    this.compiler = compiler;
  }

  private Node compiledFor(Batch input) {
    boolean failing = false;
    for (int ordinal : ordinals) {
      failing |= View.canFail(input, ordinal);
    }
    return compiled.computeIfAbsent(failing, compiler);
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    return compiledFor(input).evaluate(input, into);
  }

  @Override
  public Matches match(Batch input, Scratch into) {
    return compiledFor(input).match(input, into);
  }
}
