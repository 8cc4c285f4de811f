package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.OrderedWords;

/** Compares two vectors row by row. */
final class Comparison implements RowTest {
  /** Bits 0, 1 and 2 say whether less, equal and greater pass. */
  private final int passing;

  Comparison(Expr.Comparison comparison) {
    passing =
        switch (comparison) {
          case LESS -> 0b001;
          case LESS_OR_EQUAL -> 0b011;
          case EQUAL -> 0b010;
          case GREATER_OR_EQUAL -> 0b110;
          case GREATER -> 0b100;
        };
  }

  @Override
  public void test(Vector[] operands, int count, int[] flags, Scratch scratch) {
    Vector left = operands[0];
    Vector right = operands[1];
    if (left instanceof IntVector ints) {
      test(ints.values(), ((IntVector) right).values(), count, flags);
      return;
    }
    long[] leftWords = OrderedWords.of(left, scratch.child(0));
    long[] rightWords = OrderedWords.of(right, scratch.child(1));
    boolean exact = OrderedWords.areExact(Storage.of(left.dataType()));
    for (int i = 0; i < count; i++) {
      int order =
          OrderedWords.atMost(rightWords[i], leftWords[i])
              - OrderedWords.atMost(leftWords[i], rightWords[i]);
      if (!exact && order == 0) {
        order = Integer.signum(RowOrder.compareValues(left, i, right, i));
      }
      flags[i] = passing >>> (order + 1) & 1;
    }
  }

  private void test(int[] left, int[] right, int count, int[] flags) {
    int ifEqual = passing >>> 1 & 1;
    int ifLess = (passing & 1) ^ ifEqual;
    int ifGreater = (passing >>> 2) ^ ifEqual;
    for (int i = 0; i < count; i++) {
      flags[i] =
          ifEqual ^ (less(left[i], right[i]) & ifLess) ^ (less(right[i], left[i]) & ifGreater);
    }
  }

  private static int less(int left, int right) {
    int difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 31;
  }
}
