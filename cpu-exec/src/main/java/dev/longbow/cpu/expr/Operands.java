package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Selection;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;

/** The operands of a comparison or a call. */
final class Operands {
  private final List<Expr> exprs;
  private final List<Node> nodes;
  private final boolean[] guarded;

  /** A guarded operand is not evaluated where an earlier one is null. */
  Operands(List<Expr> exprs, List<Node> nodes, boolean[] guarded) {
    this.exprs = exprs;
    this.nodes = nodes;
    this.guarded = guarded;
  }

  Vector[] evaluate(Batch input, boolean flat, Scratch into) {
    Vector[] values = new Vector[nodes.size()];
    for (int i = 0; i < values.length; i++) {
      Scratch scratch = into.child(i);
      boolean[] skipped =
          guarded[i] ? Vectors.anyNull(Arrays.copyOf(values, i), input.rows(), scratch) : null;
      if (skipped != null) {
        values[i] = evaluateExcept(i, input, skipped, scratch);
      } else {
        values[i] =
            flat ? nodes.get(i).flat(input, scratch) : nodes.get(i).evaluate(input, scratch);
      }
    }
    return values;
  }

  private Vector evaluateExcept(int operand, Batch input, boolean[] skipped, Scratch into) {
    int total = input.rows();
    int[] rows = into.ints(total);
    int count = Rows.where(skipped, false, total, rows);
    Vector values =
        count == 0
            ? Vectors.single(exprs.get(operand).type(), null)
            : nodes
                .get(operand)
                .flat(Selection.narrow(input, rows, count, into.child(0)), into.child(1));
    int[] places = into.child(2).ints(total);
    boolean[] nulls = into.child(2).nulls(total);
    int next = 0;
    for (int row = 0; row < total; row++) {
      places[row] = skipped[row] ? 0 : next++;
      nulls[row] = skipped[row] || values.isNullAt(places[row]);
    }
    return values.take(places, total, nulls, into.child(3));
  }
}
