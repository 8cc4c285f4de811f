package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** Casts between integers, floats and decimals. */
final class Casts {
  /** Below these an unscaled value and a power of ten are exact, so their quotient rounds once. */
  private static final long EXACT_UNSCALED = 1L << 52;

  private Casts() {}

  static @Nullable Kernel of(DataType from, DataType to) {
    if (to instanceof DecimalType decimal) {
      int scale = from instanceof DecimalType source ? source.scale() : 0;
      return isInteger(from) || from instanceof DecimalType
          ? new DecimalArithmetic(Builtin.CAST, scale, scale, decimal)
          : null;
    } else if (from instanceof DecimalType decimal) {
      boolean usual = decimal.scale() >= 0 && decimal.scale() <= Int128.LONG_DIGITS;
      return usual ? fromDecimal(Int128.powerOfTen(decimal.scale()), to) : null;
    } else if (isInteger(from) && isInteger(to)) {
      return (arguments, count, odd, into) ->
          IntegerArithmetic.narrow(to, Vectors.longs(arguments[0], into), count, odd, into);
    } else if (isInteger(from) && isFloat(to)) {
      return (arguments, count, odd, into) -> integersToFloats(arguments[0], to, into);
    } else if (isFloat(from) && isInteger(to)) {
      return (arguments, count, odd, into) -> floatsToIntegers(arguments[0], to, odd, into);
    } else if (isFloat(from) && isFloat(to)) {
      return (arguments, count, odd, into) -> {
        double[] copy = into.doubles(count);
        System.arraycopy(((DoubleVector) arguments[0]).values(), 0, copy, 0, count);
        return FloatArithmetic.rounded(to, copy, count);
      };
    }
    return null;
  }

  static @Nullable Kernel reinterpret(DataType from, DataType to) {
    if (to instanceof DecimalType decimal && !(from instanceof DecimalType)) {
      return new DecimalArithmetic(Builtin.CAST, decimal.scale(), decimal.scale(), decimal);
    } else if (Storage.of(from) == Storage.INT128 || Storage.of(to) == Storage.INT128) {
      return null;
    }
    return (arguments, count, odd, into) ->
        IntegerArithmetic.narrow(to, Vectors.longs(arguments[0], into), count, odd, into);
  }

  private static boolean isInteger(DataType type) {
    return type instanceof ByteType
        || type instanceof ShortType
        || type instanceof IntegerType
        || type instanceof LongType;
  }

  private static boolean isFloat(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  private static Vector integersToFloats(Vector integers, DataType to, Scratch into) {
    int count = integers.size();
    long[] values = Vectors.longs(integers, into);
    double[] results = into.doubles(count);
    boolean single = to instanceof FloatType;
    for (int i = 0; i < count; i++) {
      results[i] = single ? (float) values[i] : (double) values[i];
    }
    return new DoubleVector(to, count, results, null);
  }

  private static Vector floatsToIntegers(Vector floats, DataType to, OddRows odd, Scratch into) {
    int count = floats.size();
    double[] values = ((DoubleVector) floats).values();
    double limit = Math.scalb(1.0, Byte.SIZE * to.defaultSize() - 1);
    long[] results = into.longs(count);
    for (int i = 0; i < count; i++) {
      results[i] = (long) values[i];
      if (!(values[i] >= -limit && values[i] < limit)) {
        odd.add(i);
      }
    }
    return Vectors.ofLongs(to, count, results, null, into);
  }

  private static @Nullable Kernel fromDecimal(long unit, DataType to) {
    if (to instanceof DoubleType) {
      return (arguments, count, odd, into) -> {
        long[] values = Vectors.longs(arguments[0], into);
        double[] results = into.doubles(count);
        for (int i = 0; i < count; i++) {
          results[i] = (double) values[i] / unit;
          if (isWide(arguments[0], i)
              || values[i] >= EXACT_UNSCALED
              || values[i] <= -EXACT_UNSCALED) {
            odd.add(i);
          }
        }
        return new DoubleVector(to, count, results, null);
      };
    } else if (!isInteger(to)) {
      return null;
    }
    int unused = Long.SIZE - Byte.SIZE * to.defaultSize();
    return (arguments, count, odd, into) -> {
      long[] values = Vectors.longs(arguments[0], into);
      long[] results = into.longs(count);
      for (int i = 0; i < count; i++) {
        results[i] = values[i] / unit;
        if (isWide(arguments[0], i) || results[i] << unused >> unused != results[i]) {
          odd.add(i);
        }
      }
      return Vectors.ofLongs(to, count, results, null, into);
    };
  }

  private static boolean isWide(Vector decimals, int row) {
    return decimals instanceof Int128Vector wide && wide.high()[row] != wide.low()[row] >> 63;
  }
}
