package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import dev.longbow.core.expr.Expr;
import java.util.List;

/** Expressions over another chunk. */
final class ProjectedChunk extends GpuChunk {
  private final GpuChunk input;
  private final List<Expr> expressions;
  private final Interpreter interpreter;

  ProjectedChunk(GpuChunk input, List<Expr> expressions, Interpreter interpreter) {
    super(input.device(), expressions.stream().map(Expr::type).toList(), input.rows());
    this.input = input;
    this.expressions = expressions;
    this.interpreter = interpreter;
  }

  @Override
  ColumnVector compute(int ordinal, Ops ops) {
    return ops.keep(interpreter.evaluate(expressions.get(ordinal), input));
  }

  @Override
  GpuChunk selectInputs(ColumnVector chosen, Ops owner) {
    return owner.keep(new ProjectedChunk(input.select(chosen, owner), expressions, interpreter));
  }

  @Override
  boolean computeCanFail(int ordinal) {
    return input.canFail(expressions.get(ordinal));
  }

  /** No function on the device makes a string longer. */
  @Override
  int longestText() {
    return Math.max(input.longestText(), Support.LONGEST_LITERAL);
  }
}
