package dev.longbow.gpu;

import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.DType;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;

/**
 * Arithmetic on integers and decimals. cuDF wraps on overflow and truncates, so each step knows a
 * bound on its result, runs in a type wide enough for it, and reports the rows that nothing holds.
 */
final class ExactArithmetic {
  private static final int MAX_DIGITS = 38;

  /** Leaves room in 128 bits for half as much again, which rounding adds. */
  private static final BigInteger WIDEST = nines(MAX_DIGITS);

  /** Integers up to this become doubles without rounding. */
  private static final BigInteger EXACT_DOUBLE = BigInteger.ONE.shiftLeft(52);

  /** Unscaled values whose magnitude, in every ordinary row, is at most {@code bound}. */
  private record Exact(ColumnVector values, BigInteger bound, int scale) {}

  private final Ops ops;
  private final Consumer<ColumnVector> unusual;

  ExactArithmetic(Ops ops, Consumer<ColumnVector> unusual) {
    this.ops = ops;
    this.unusual = unusual;
  }

  /** The largest stored integer of an integral or decimal type. */
  static BigInteger largest(DataType type) {
    return type instanceof DecimalType decimal
        ? nines(decimal.precision())
        : BigInteger.valueOf(-1L >>> (65 - 8 * type.defaultSize()));
  }

  private static BigInteger nines(int digits) {
    return BigInteger.TEN.pow(digits).subtract(BigInteger.ONE);
  }

  private static int scale(DataType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  ColumnVector apply(Expr.Call call, List<ColumnVector> arguments) {
    List<Exact> operands = new ArrayList<>();
    for (Expr child : call.children()) {
      BigInteger bound =
          largest(child.type())
              .add(child.type() instanceof DecimalType ? BigInteger.ZERO : BigInteger.ONE);
      operands.add(new Exact(arguments.get(operands.size()), bound, scale(child.type())));
    }
    Exact left = operands.get(0);
    DataType type = call.type();
    if (Storage.of(type) == Storage.DOUBLE) {
      return toFloating(left, call.children().get(0).type(), type);
    }
    Exact result =
        switch (call.function()) {
          case ADD -> aligned(left, BinaryOp.ADD, operands.get(1));
          case SUBTRACT -> aligned(left, BinaryOp.SUB, operands.get(1));
          case REMAINDER -> aligned(left, BinaryOp.MOD, nonZero(operands.get(1)));
          case MULTIPLY -> multiply(left, operands.get(1));
          case DIVIDE -> divide(left, nonZero(operands.get(1)), scale(type));
          case NEGATE ->
              withConstant(left, BinaryOp.MUL, BigInteger.valueOf(-1), left.bound, left.scale);
          case REINTERPRET -> new Exact(left.values, left.bound, scale(type));
          case CAST ->
              type instanceof DecimalType || left.scale == 0 ? left : truncated(left, type);
          default -> throw new IllegalArgumentException(call.function() + " takes no exact number");
        };
    return ops.cast(
        limited(rescaled(result, scale(type)), largest(type)).values, DeviceTypes.of(type));
  }

  private ColumnVector toFloating(Exact number, DataType from, DataType to) {
    if (!(from instanceof DecimalType)) {
      return ops.cast(
          ops.cast(number.values, to instanceof FloatType ? DType.FLOAT32 : DType.FLOAT64),
          DType.FLOAT64);
    }
    // Both operands are exact, so the quotient is correctly rounded.
    ColumnVector unscaled =
        ops.cast(ops.cast(limited(number, EXACT_DOUBLE).values, DType.INT64), DType.FLOAT64);
    return ops.apply(
        unscaled,
        BinaryOp.DIV,
        ops.keep(DeviceTypes.integer(BigInteger.TEN.pow(number.scale), DType.FLOAT64)));
  }

  /**
   * Spark checks the range after rounding to a double, so the very last integer is its to judge.
   */
  private Exact truncated(Exact number, DataType type) {
    Exact whole =
        withConstant(number, BinaryOp.DIV, BigInteger.TEN.pow(number.scale), number.bound, 0);
    return limited(whole, largest(type).subtract(BigInteger.ONE));
  }

  private Exact aligned(Exact left, BinaryOp op, Exact right) {
    int scale = Math.max(left.scale, right.scale);
    Exact a = rescaled(left, scale);
    Exact b = rescaled(right, scale);
    // A sum that wraps around 128 bits still lands beyond the widest decimal.
    return limited(combine(a, op, b, a.bound.add(b.bound), scale), WIDEST);
  }

  private Exact multiply(Exact left, Exact right) {
    BigInteger bound = left.bound.multiply(right.bound);
    if (bound.compareTo(WIDEST) > 0) {
      ColumnVector estimate =
          ops.apply(
              ops.cast(left.values, DType.FLOAT64),
              BinaryOp.MUL,
              ops.cast(right.values, DType.FLOAT64));
      unusual.accept(ops.exceeds(estimate, WIDEST.shiftRight(1)));
    }
    return combine(left, BinaryOp.MUL, right, bound.min(WIDEST), left.scale + right.scale);
  }

  private Exact divide(Exact left, Exact right, int scale) {
    int shift = scale - left.scale + right.scale;
    return roundedQuotient(
        rescaled(left, left.scale + Math.max(0, shift)),
        rescaled(right, right.scale + Math.max(0, -shift)),
        scale);
  }

  /** Half of the divisor, added away from zero, turns cuDF's truncation into rounding half up. */
  private Exact roundedQuotient(Exact dividend, Exact divisor, int scale) {
    DType type = typeFor(dividend.bound.add(divisor.bound));
    ColumnVector top = ops.cast(dividend.values, type);
    ColumnVector bottom = ops.cast(divisor.values, type);
    ColumnVector half = ops.apply(bottom, BinaryOp.DIV, 2);
    ColumnVector sameSign =
        ops.test(
            ops.test(top, BinaryOp.LESS, 0), BinaryOp.EQUAL, ops.test(bottom, BinaryOp.LESS, 0));
    ColumnVector nudged =
        ops.keep(
            sameSign.ifElse(
                ops.apply(top, BinaryOp.ADD, half), ops.apply(top, BinaryOp.SUB, half)));
    return new Exact(ops.apply(nudged, BinaryOp.DIV, bottom), dividend.bound, scale);
  }

  private Exact rescaled(Exact number, int scale) {
    if (scale == number.scale) {
      return number;
    }
    BigInteger factor = BigInteger.TEN.pow(Math.abs(scale - number.scale));
    boolean beyondAnyType = factor.compareTo(WIDEST) > 0;
    if (scale > number.scale || beyondAnyType) {
      // Beyond any type, zero is the only ordinary value.
      Exact fitting = limited(number, WIDEST.divide(factor));
      return withConstant(
          fitting, BinaryOp.MUL, factor.min(WIDEST), fitting.bound.multiply(factor), scale);
    }
    Exact divisor =
        new Exact(
            ops.repeat(
                ops.keep(DeviceTypes.integer(factor, typeFor(factor))), Ops.size(number.values)),
            factor,
            0);
    return new Exact(
        roundedQuotient(number, divisor, scale).values,
        number.bound.divide(factor).add(BigInteger.ONE),
        scale);
  }

  private Exact nonZero(Exact divisor) {
    ColumnVector isZero = ops.test(divisor.values, BinaryOp.EQUAL, 0);
    unusual.accept(isZero);
    return new Exact(
        ops.keep(isZero.ifElse(ops.number(1, divisor.values.getType()), divisor.values)),
        divisor.bound,
        divisor.scale);
  }

  private Exact limited(Exact number, BigInteger limit) {
    if (number.bound.compareTo(limit) <= 0) {
      return number;
    }
    unusual.accept(ops.exceeds(number.values, limit));
    return new Exact(number.values, limit, number.scale);
  }

  private Exact combine(Exact left, BinaryOp op, Exact right, BigInteger bound, int scale) {
    DType type = typeFor(bound.max(left.bound).max(right.bound));
    return new Exact(
        ops.apply(ops.cast(left.values, type), op, ops.cast(right.values, type)), bound, scale);
  }

  private Exact withConstant(
      Exact left, BinaryOp op, BigInteger constant, BigInteger bound, int scale) {
    DType type = typeFor(bound.max(left.bound).max(constant));
    return new Exact(
        ops.apply(ops.cast(left.values, type), op, ops.keep(DeviceTypes.integer(constant, type))),
        bound,
        scale);
  }

  private static DType typeFor(BigInteger bound) {
    return bound.bitLength() < Long.SIZE ? DType.INT64 : DeviceTypes.INT128;
  }
}
