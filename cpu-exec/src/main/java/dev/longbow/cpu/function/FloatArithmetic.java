package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;

/** Arithmetic on doubles, and on floats: a double's result rounds to the float's own. */
record FloatArithmetic(Builtin function, DataType type) implements Kernel {
  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    double[] left = ((DoubleVector) arguments[0]).values();
    double[] right = ((DoubleVector) arguments[arguments.length - 1]).values();
    double[] results = into.doubles(count);
    switch (function) {
      case ADD -> add(left, right, count, results);
      case SUBTRACT -> subtract(left, right, count, results);
      case MULTIPLY -> multiply(left, right, count, results);
      case DIVIDE, REMAINDER -> divide(left, right, count, results, odd);
      case NEGATE -> {
        for (int i = 0; i < count; i++) {
          results[i] = -left[i];
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          results[i] = Double.isNaN(left[i]) ? Double.NaN : left[i] + 0.0;
        }
      }
    }
    return rounded(type, results, count);
  }

  /** Spark rounds a double's shortest digits, so values close to a tie are left to it. */
  static Kernel rounding(int places) {
    double unit = Int128.powerOfTen(places);
    return (arguments, count, odd, into) -> {
      double[] values = ((DoubleVector) arguments[0]).values();
      double[] results = into.doubles(count);
      for (int i = 0; i < count; i++) {
        double scaled = values[i] * unit;
        double nearest = Math.rint(scaled);
        results[i] = nearest / unit + 0.0;
        if (!(Math.abs(scaled) < 0x1p40 && Math.abs(scaled - nearest) < 0.499)) {
          odd.add(i);
        }
      }
      return new DoubleVector(arguments[0].dataType(), count, results, null);
    };
  }

  /** A vector of the values, which are first rounded in place if the type is float. */
  static Vector rounded(DataType type, double[] values, int count) {
    if (type instanceof FloatType) {
      for (int i = 0; i < count; i++) {
        values[i] = (float) values[i];
      }
    }
    return new DoubleVector(type, count, values, null);
  }

  private static void add(double[] left, double[] right, int count, double[] results) {
    for (int i = 0; i < count; i++) {
      results[i] = left[i] + right[i];
    }
  }

  private static void subtract(double[] left, double[] right, int count, double[] results) {
    for (int i = 0; i < count; i++) {
      results[i] = left[i] - right[i];
    }
  }

  private static void multiply(double[] left, double[] right, int count, double[] results) {
    for (int i = 0; i < count; i++) {
      results[i] = left[i] * right[i];
    }
  }

  private void divide(double[] left, double[] right, int count, double[] results, OddRows odd) {
    boolean quotient = function == Builtin.DIVIDE;
    for (int i = 0; i < count; i++) {
      results[i] = quotient ? left[i] / right[i] : left[i] % right[i];
      if (right[i] == 0) {
        odd.add(i);
      }
    }
  }
}
