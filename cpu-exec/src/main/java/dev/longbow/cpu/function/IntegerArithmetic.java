package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import org.apache.spark.sql.types.DataType;

/** Arithmetic on integers of any width, done in longs. */
record IntegerArithmetic(Builtin function, DataType type) implements Kernel {
  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    long[] left = Vectors.longs(arguments[0], into.child(0));
    long[] right = Vectors.longs(arguments[arguments.length - 1], into.child(1));
    long[] results = into.longs(count);
    switch (function) {
      case ADD -> add(left, right, count, results, odd);
      case SUBTRACT -> subtract(left, right, count, results, odd);
      case MULTIPLY -> multiply(left, right, count, results, odd);
      case REMAINDER -> remainder(left, right, count, results, odd);
      default -> negate(left, count, results, odd);
    }
    // A function either leaves rows out above or can outgrow a narrow type, never both.
    return narrow(type, results, count, odd, into);
  }

  /** The values as a type of integers, leaving out those that it cannot hold. */
  static Vector narrow(DataType type, long[] values, int count, OddRows odd, Scratch into) {
    int unused = Long.SIZE - Byte.SIZE * type.defaultSize();
    for (int i = 0; unused > 0 && i < count; i++) {
      if (values[i] << unused >> unused != values[i]) {
        odd.add(i);
      }
    }
    return Vectors.ofLongs(type, count, values, null, into);
  }

  private static void add(long[] left, long[] right, int count, long[] results, OddRows odd) {
    for (int i = 0; i < count; i++) {
      long sum = left[i] + right[i];
      results[i] = sum;
      if (((left[i] ^ sum) & (right[i] ^ sum)) < 0) {
        odd.add(i);
      }
    }
  }

  private static void subtract(long[] left, long[] right, int count, long[] results, OddRows odd) {
    for (int i = 0; i < count; i++) {
      long difference = left[i] - right[i];
      results[i] = difference;
      if (((left[i] ^ right[i]) & (left[i] ^ difference)) < 0) {
        odd.add(i);
      }
    }
  }

  private static void multiply(long[] left, long[] right, int count, long[] results, OddRows odd) {
    for (int i = 0; i < count; i++) {
      long product = left[i] * right[i];
      results[i] = product;
      if (Math.multiplyHigh(left[i], right[i]) != product >> 63) {
        odd.add(i);
      }
    }
  }

  private static void remainder(long[] left, long[] right, int count, long[] results, OddRows odd) {
    for (int i = 0; i < count; i++) {
      if (right[i] == 0) {
        results[i] = 0;
        odd.add(i);
      } else {
        results[i] = left[i] % right[i];
      }
    }
  }

  private static void negate(long[] values, int count, long[] results, OddRows odd) {
    for (int i = 0; i < count; i++) {
      results[i] = -values[i];
      if (values[i] == Long.MIN_VALUE) {
        odd.add(i);
      }
    }
  }
}
