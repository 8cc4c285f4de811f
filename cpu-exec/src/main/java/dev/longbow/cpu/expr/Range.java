package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.OrderedWords;
import dev.longbow.cpu.view.Vectors;
import org.jspecify.annotations.Nullable;

/** Comparisons of one number with literals: whether its ordered word lies within bounds. */
record Range(Expr operand, long min, long max) implements RowTest {
  /** The range that an expression tests, if that is all it does. */
  static @Nullable Range of(Expr expr) {
    if (expr instanceof Expr.And and) {
      Range right = of(and.right());
      Range left = right == null ? null : of(and.left());
      return left == null || right == null || !left.operand.equals(right.operand)
          ? null
          : new Range(left.operand, Math.max(left.min, right.min), Math.min(left.max, right.max));
    }
    if (!(expr instanceof Expr.Compare compare)
        || !OrderedWords.areExact(Storage.of(compare.left().type()))) {
      return null;
    }
    boolean flipped = compare.left() instanceof Expr.Literal;
    Expr operand = flipped ? compare.right() : compare.left();
    if (!((flipped ? compare.left() : compare.right()) instanceof Expr.Literal literal)
        || literal.value() == null) {
      return null;
    }
    long word = OrderedWords.of(Vectors.single(literal.type(), literal.value()), new Scratch())[0];
    return switch (compare.comparison()) {
      case EQUAL -> new Range(operand, word, word);
      case LESS -> oneSided(operand, word, !flipped, true);
      case LESS_OR_EQUAL -> oneSided(operand, word, !flipped, false);
      case GREATER -> oneSided(operand, word, flipped, true);
      case GREATER_OR_EQUAL -> oneSided(operand, word, flipped, false);
    };
  }

  private static Range oneSided(Expr operand, long word, boolean below, boolean strict) {
    if (strict && word == (below ? Long.MIN_VALUE : Long.MAX_VALUE)) {
      return new Range(operand, Long.MAX_VALUE, Long.MIN_VALUE);
    }
    int step = strict ? 1 : 0;
    return below
        ? new Range(operand, Long.MIN_VALUE, word - step)
        : new Range(operand, word + step, Long.MAX_VALUE);
  }

  @Override
  public int select(Vector[] operands, int count, int[] rows, Scratch scratch) {
    if (operands[0] instanceof IntVector ints) {
      long low = Math.max(min, Integer.MIN_VALUE);
      long high = Math.min(max, Integer.MAX_VALUE);
      return low > high ? 0 : select(ints.values(), count, (int) low, high - low + 1, rows);
    }
    return min > max ? 0 : select(OrderedWords.of(operands[0], scratch), count, rows);
  }

  private static int select(int[] values, int count, int low, long size, int[] rows) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      rows[found] = i;
      found += (int) ((Integer.toUnsignedLong(values[i] - low) - size) >>> 63);
    }
    return found;
  }

  private int select(long[] words, int count, int[] rows) {
    long origin = min ^ Long.MIN_VALUE;
    long limit = max - origin;
    int found = 0;
    for (int i = 0; i < count; i++) {
      rows[found] = i;
      found += OrderedWords.atMost(words[i] - origin, limit);
    }
    return found;
  }
}
