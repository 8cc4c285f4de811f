package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Selection;
import org.apache.spark.sql.types.DataType;

/** Evaluates a second value on the rows where the first is null. */
final class CoalesceNode implements Node {
  private final Node first;
  private final Node second;
  private final Splicer splicer;

  CoalesceNode(DataType type, Node first, Node second) {
    this.first = first;
    this.second = second;
    this.splicer = new Splicer(type);
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    Vector values = first.evaluate(input, into.child(0));
    boolean[] nulls = values.nulls();
    int[] rows = into.ints(input.rows());
    int count = nulls == null ? 0 : Rows.where(nulls, true, input.rows(), rows);
    if (count == 0) {
      return values;
    }
    Vector patch = second.flat(Selection.narrow(input, rows, count, into.child(1)), into.child(2));
    return splicer.replace(values, rows, patch, into.child(3));
  }
}
