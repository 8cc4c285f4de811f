package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import java.util.List;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic and casts that give decimals. A batch is first tried in longs; if any row needs more,
 * it is done again in 128 bits, and the rows that need more still are left to Spark.
 */
final class DecimalArithmetic implements Kernel {
  /** Spark rounds a negated decimal to this many digits. */
  private static final int NEGATED_DIGITS = 34;

  /** Leaves room to add half a divisor when rounding. */
  private static final double LARGEST_LONG = 0.6 * Long.MAX_VALUE;

  private final Builtin function;
  private final DecimalType type;

  /** The digits to add to each operand before the operation, and to its result after. */
  private final int leftShift;

  private final int rightShift;
  private final int resultShift;
  private final Int128 left = new Int128();
  private final Int128 right = new Int128();

  /** A function of one argument has it on both sides. */
  DecimalArithmetic(Builtin function, int leftScale, int rightScale, DecimalType type) {
    this.function = function;
    this.type = type;
    int scale =
        switch (function) {
          case MULTIPLY -> leftScale + rightScale;
          case DIVIDE -> type.scale();
          default -> Math.max(leftScale, rightScale);
        };
    int dividendShift = scale + rightScale - leftScale;
    leftShift =
        switch (function) {
          case MULTIPLY -> 0;
          case DIVIDE -> Math.max(0, dividendShift);
          default -> scale - leftScale;
        };
    rightShift =
        switch (function) {
          case MULTIPLY -> 0;
          case DIVIDE -> Math.max(0, -dividendShift);
          default -> scale - rightScale;
        };
    resultShift = type.scale() - scale;
  }

  static @Nullable Kernel of(Expr.Call call) {
    List<Expr> operands = call.children();
    return operands.get(0).type() instanceof DecimalType first
            && operands.get(operands.size() - 1).type() instanceof DecimalType last
        ? new DecimalArithmetic(
            call.function(), first.scale(), last.scale(), (DecimalType) call.type())
        : null;
  }

  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    Vector first = arguments[0];
    Vector last = arguments[arguments.length - 1];
    long[] low = into.longs(count);
    long[] high = into.child(0).longs(count);
    if (computeInLongs(first, last, count, low, into.child(1))) {
      for (int i = 0; i < count; i++) {
        high[i] = low[i] >> 63;
      }
    } else {
      for (int i = 0; i < count; i++) {
        left.load(first, i);
        right.load(last, i);
        if (!computeRow()) {
          odd.add(i);
        }
        high[i] = left.high();
        low[i] = left.low();
      }
    }
    return Storage.of(type) == Storage.LONG
        ? new LongVector(type, count, low, null)
        : new Int128Vector(type, count, high, low, null);
  }

  /** Tells from the operands' sizes that nothing can overflow, so that the loops need no checks. */
  private boolean computeInLongs(Vector first, Vector last, int count, long[] to, Scratch scratch) {
    int added = Math.max(0, resultShift);
    int dropped = added - resultShift;
    if (Math.max(dropped, Math.max(leftShift, rightShift) + added) > Int128.LONG_DIGITS
        || function == Builtin.REMAINDER
        || (first instanceof Int128Vector wideFirst && !Int128.allFitLongs(wideFirst))
        || (last instanceof Int128Vector wideLast && !Int128.allFitLongs(wideLast))) {
      return false;
    }
    long[] firsts = Vectors.longs(first, scratch.child(0));
    long[] lasts = Vectors.longs(last, scratch.child(1));
    long firstFactor = Int128.powerOfTen(leftShift + added);
    long lastFactor = Int128.powerOfTen(rightShift + added);
    double firstSize = size(firsts, count) * firstFactor;
    double size =
        switch (function) {
          case MULTIPLY -> firstSize * size(lasts, count);
          case ADD, SUBTRACT -> firstSize + size(lasts, count) * lastFactor;
          default -> firstSize;
        };
    long unit = Int128.powerOfTen(dropped);
    if (size >= LARGEST_LONG || size / unit + 1 >= 0.99 * Math.pow(10, type.precision())) {
      return false;
    }
    switch (function) {
      case DIVIDE -> {
        return size(lasts, count) * lastFactor < LARGEST_LONG
            && divide(firsts, firstFactor, lasts, lastFactor, count, to);
      }
      case MULTIPLY -> multiply(firsts, lasts, firstFactor, count, to);
      case ADD -> combine(firsts, firstFactor, lasts, lastFactor, count, to);
      case SUBTRACT -> combine(firsts, firstFactor, lasts, -lastFactor, count, to);
      case NEGATE -> combine(firsts, -firstFactor, lasts, 0, count, to);
      default -> combine(firsts, firstFactor, lasts, 0, count, to);
    }
    for (int i = 0; dropped > 0 && i < count; i++) {
      to[i] = roundedQuotient(to[i], unit);
    }
    return true;
  }

  /** False if it meets a divisor of zero. */
  private static boolean divide(
      long[] firsts, long firstFactor, long[] lasts, long lastFactor, int count, long[] to) {
    for (int i = 0; i < count; i++) {
      if (lasts[i] == 0) {
        return false;
      }
      to[i] = roundedQuotient(firsts[i] * firstFactor, lasts[i] * lastFactor);
    }
    return true;
  }

  /** Half up, with no branch on the signs. */
  private static long roundedQuotient(long dividend, long divisor) {
    long negative = (dividend ^ divisor) >> 63;
    long size = Math.abs(divisor);
    return (((Math.abs(dividend) + size / 2) / size) ^ negative) - negative;
  }

  /** A bound on the absolute values that is at most twice too large. */
  private static double size(long[] values, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= values[i] ^ (values[i] >> 63);
    }
    return bits + 1.0;
  }

  private static void multiply(long[] firsts, long[] lasts, long factor, int count, long[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = firsts[i] * lasts[i] * factor;
    }
  }

  private static void combine(
      long[] firsts, long firstFactor, long[] lasts, long lastFactor, int count, long[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = firsts[i] * firstFactor + lasts[i] * lastFactor;
    }
  }

  private boolean computeRow() {
    return left.rescale(leftShift)
        && right.rescale(rightShift)
        && operate()
        && left.rescale(resultShift)
        && left.fits(type.precision());
  }

  private boolean operate() {
    switch (function) {
      case ADD -> {
        return left.add(right);
      }
      case SUBTRACT -> {
        return right.multiply(-1) && left.add(right);
      }
      case MULTIPLY -> {
        if (right.isLong()) {
          return left.multiply(right.low());
        }
        boolean exact = left.isLong() && right.multiply(left.low());
        left.set(right.high(), right.low());
        return exact;
      }
      case DIVIDE, REMAINDER -> {
        return right.isLong() && right.low() != 0 && divide(right.low());
      }
      case NEGATE -> {
        left.negate();
        return left.fits(NEGATED_DIGITS);
      }
      default -> {}
    }
    return true;
  }

  private boolean divide(long divisor) {
    if (function == Builtin.DIVIDE) {
      left.divide(divisor);
      return true;
    }
    boolean exact = left.isLong();
    long remainder = left.low() % divisor;
    left.set(remainder >> 63, remainder);
    return exact;
  }
}
