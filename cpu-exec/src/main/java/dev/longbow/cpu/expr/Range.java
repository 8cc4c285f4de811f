package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.OrderedWords;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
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
          : left.within(right);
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

  private Range within(Range other) {
    long highestMin = Math.max(min, other.min);
    long lowestMax = Math.min(max, other.max);
    return new Range(operand, highestMin, lowestMax);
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
  public void test(Vector[] operands, int count, int[] flags, Scratch scratch) {
    boolean ints = operands[0] instanceof IntVector;
    long low = ints ? Math.max(min, Integer.MIN_VALUE) : min;
    long high = ints ? Math.min(max, Integer.MAX_VALUE) : max;
    if (low > high) {
      Arrays.fill(flags, 0, count, 0);
    } else if (ints) {
      test(((IntVector) operands[0]).values(), count, (int) low, (int) (high - low), flags);
    } else {
      test(OrderedWords.of(operands[0], scratch), count, low, high - low, flags);
    }
  }

  /** A value is outside if taking its distance from the span, both unsigned, has to borrow. */
  private static void test(int[] values, int count, int low, int span, int[] flags) {
    for (int i = 0; i < count; i++) {
      int distance = values[i] - low;
      flags[i] = ~((~span & distance) | ((~span | distance) & (span - distance))) >>> 31;
    }
  }

  private static void test(long[] words, int count, long low, long span, int[] flags) {
    for (int i = 0; i < count; i++) {
      long distance = words[i] - low;
      flags[i] = (int) (~((~span & distance) | ((~span | distance) & (span - distance))) >>> 63);
    }
  }
}
