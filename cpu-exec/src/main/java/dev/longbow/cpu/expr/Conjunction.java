package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Selection;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/**
 * Terms that must all hold. Each is tested only on the rows that those before did not reject,
 * unless so many are left that testing all is cheaper than picking them out.
 */
final class Conjunction implements Node {
  private static final int SAMPLES = 32;

  /**
   * One of the terms.
   *
   * @param denseAbove the share of rows left above which it may be tested on rejected rows too
   */
  record Term(Node node, double denseAbove) {}

  private final List<Term> terms;
  private final int dropsNullsFrom;

  /** From the term at {@code dropsNullsFrom} on, rows that are null count as rejected. */
  Conjunction(List<Term> terms, int dropsNullsFrom) {
    this.terms = terms;
    this.dropsNullsFrom = dropsNullsFrom;
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    return match(input, into.child(0)).toVector(input.rows(), into.child(1));
  }

  @Override
  public Matches match(Batch input, Scratch into) {
    Matches left = Matches.all(input.rows());
    int next = 0;
    // A step needs only the result of the one before, so two sets of arrays serve any number.
    for (int step = 0; next < terms.size() && left.count() > 0; step++) {
      Scratch scratch = into.child(step % 2);
      Batch rest = Selection.narrow(input, left.rows(), left.count(), scratch.child(0));
      Node node = terms.get(next++).node();
      Matches passed;
      if (denseAbove(next) >= 1) {
        passed = node.match(rest, scratch.child(1));
      } else {
        IntVector flags = (IntVector) node.flat(rest, scratch.child(1));
        for (; shareTrue(flags) > denseAbove(next); next++) {
          Scratch own = scratch.child(4 + next % 2);
          flags = and(flags, (IntVector) terms.get(next).node().flat(rest, own.child(1)), own);
        }
        passed = Matches.of(flags, scratch.child(2));
      }
      left =
          left.count() == input.rows() && left.unknown() == null
              ? passed
              : left.narrowed(passed, scratch);
      if (next > dropsNullsFrom) {
        left = left.certain(scratch.child(3));
      }
    }
    return left;
  }

  private double denseAbove(int term) {
    return term < terms.size() ? terms.get(term).denseAbove() : 1;
  }

  private static double shareTrue(IntVector flags) {
    int[] values = flags.values();
    int set = 0;
    for (long i = 0; i < SAMPLES; i++) {
      set += values[(int) (i * flags.size() / SAMPLES)] & 1;
    }
    return set / (double) SAMPLES;
  }

  private static IntVector and(IntVector left, IntVector right, Scratch into) {
    int count = left.size();
    int[] lefts = left.values();
    int[] rights = right.values();
    int[] flags = into.ints(count);
    if (left.nulls() == null && right.nulls() == null) {
      and(lefts, rights, count, flags);
      return new IntVector(DataTypes.BooleanType, count, flags, null);
    }
    boolean[] nulls = into.nulls(count);
    for (int i = 0; i < count; i++) {
      int leftNull = left.isNullAt(i) ? 1 : 0;
      int rightNull = right.isNullAt(i) ? 1 : 0;
      flags[i] = (lefts[i] | leftNull) & (rights[i] | rightNull) & 1;
      nulls[i] = (flags[i] & (leftNull | rightNull)) != 0;
    }
    return new IntVector(DataTypes.BooleanType, count, flags, nulls);
  }

  private static void and(int[] left, int[] right, int count, int[] flags) {
    for (int i = 0; i < count; i++) {
      flags[i] = left[i] & right[i];
    }
  }
}
