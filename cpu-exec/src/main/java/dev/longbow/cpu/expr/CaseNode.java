package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Selection;
import org.apache.spark.sql.types.DataType;

/** Evaluates each of two branches on the rows that take it. */
final class CaseNode implements Node {
  private final Node condition;
  private final Node then;
  private final Node otherwise;
  private final Splicer splicer;

  /** The condition's matches must all be certain. */
  CaseNode(DataType type, Node condition, Node then, Node otherwise) {
    this.condition = condition;
    this.then = then;
    this.otherwise = otherwise;
    this.splicer = new Splicer(type);
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    Matches taken = condition.match(input, into.child(0));
    if (taken.count() == 0) {
      return otherwise.evaluate(input, into.child(1));
    } else if (taken.count() == input.rows()) {
      return then.evaluate(input, into.child(2));
    }
    Scratch scratch = into.child(3);
    Matches rest =
        Matches.of(Negation.of(taken.toVector(input.rows(), scratch), scratch), scratch.child(0));
    Vector first = branch(then, input, taken, into.child(4));
    Vector second = branch(otherwise, input, rest, into.child(5));
    return splicer.merge(first, taken.rows(), second, rest.rows(), into.child(6));
  }

  private static Vector branch(Node branch, Batch input, Matches rows, Scratch into) {
    return branch.flat(
        new Selection(input, rows.rows(), rows.count(), into.child(0)), into.child(1));
  }
}
