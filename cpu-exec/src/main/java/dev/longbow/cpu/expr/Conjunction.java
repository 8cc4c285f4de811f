package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Selection;
import dev.longbow.cpu.view.Vectors;
import java.util.List;

/** Terms that must all hold, each tested only on the rows that those before did not reject. */
final class Conjunction implements Node.Test {
  private final List<Node> terms;
  private final int dropsNullsFrom;

  /** From the term at {@code dropsNullsFrom} on, rows that are null count as rejected. */
  Conjunction(List<Node> terms, int dropsNullsFrom) {
    this.terms = terms;
    this.dropsNullsFrom = dropsNullsFrom;
  }

  @Override
  public Matches match(Batch input, Scratch into) {
    Matches left = Matches.all(input.rows());
    for (int i = 0; i < terms.size() && left.count() > 0; i++) {
      Scratch scratch = into.child(i);
      Batch rest = Selection.narrow(input, left.rows(), left.count(), scratch.child(0));
      Matches passed = terms.get(i).match(rest, scratch.child(1));
      int count = passed.count();
      int[] rows =
          left.count() == input.rows()
              ? passed.rows()
              : Rows.gather(left.rows(), passed.rows(), count, scratch.ints(count));
      boolean[] unknown = Vectors.gather(left.unknown(), passed.rows(), count, scratch);
      left = new Matches(rows, count, Vectors.either(unknown, passed.unknown(), count, scratch));
      if (i >= dropsNullsFrom) {
        left = left.certain(scratch.child(2));
      }
    }
    return left;
  }
}
