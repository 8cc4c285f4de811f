package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowFunction;
import dev.longbow.core.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Decimals in longs and in 128 bits, against BigDecimal. */
class DecimalTest {
  private final Random random = new Random(2);
  private int sparkCalls;

  private DecimalType anyType() {
    int precision = 1 + random.nextInt(38);
    return new DecimalType(precision, random.nextInt(precision + 1));
  }

  private Vector values(DecimalType type, int maxBits) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    return column(
        type,
        50,
        row -> {
          int bits = random.nextInt(maxBits + 1);
          BigInteger size =
              random.nextInt(4) == 0
                  ? BigInteger.ONE.shiftLeft(bits)
                  : new BigInteger(bits, random);
          size = size.min(limit.subtract(BigInteger.ONE));
          return Decimal.apply(
              new BigDecimal(random.nextBoolean() ? size : size.negate(), type.scale()));
        });
  }

  private static BigDecimal exact(Builtin function, Object left, Object right, DecimalType type) {
    BigDecimal a = ((Decimal) left).toJavaBigDecimal();
    BigDecimal b = ((Decimal) right).toJavaBigDecimal();
    if (b.signum() == 0 && (function == Builtin.DIVIDE || function == Builtin.REMAINDER)) {
      return null;
    }
    BigDecimal result =
        switch (function) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> a.divide(b, type.scale(), RoundingMode.HALF_UP);
          case REMAINDER -> a.remainder(b);
          default -> a;
        };
    result = result.setScale(type.scale(), RoundingMode.HALF_UP);
    return result.precision() > type.precision() ? null : result;
  }

  private void check(Builtin function, Vector left, Vector right, DecimalType type) {
    Table table = new Table(left, right);
    int last = function == Builtin.CAST ? 0 : 1;
    RowFunction.Compiled spark =
        row -> {
          sparkCalls++;
          BigDecimal result =
              exact(
                  function,
                  row.get(0, left.dataType()),
                  row.get(last, table.types().get(last)),
                  type);
          return result == null ? null : Decimal.apply(result);
        };
    Expr[] arguments = IntStream.rangeClosed(0, last).mapToObj(table::expr).toArray(Expr[]::new);
    Vector results =
        CPU.project(List.of(Table.call(function, type, spark, arguments)))
            .apply(table.whole())
            .toHost()
            .column(0);
    for (int row = 0; row < left.size(); row++) {
      Decimal result = (Decimal) results.value(row);
      assertThat(result == null ? null : result.toJavaBigDecimal())
          .as("%s of %s and %s as %s", function, left.value(row), right.value(row), type)
          .isEqualTo(exact(function, left.value(row), right.value(row), type));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ADD", "SUBTRACT", "MULTIPLY", "DIVIDE", "REMAINDER", "CAST"})
  void isExactForAnyTypes(Builtin function) {
    for (int round = 0; round < 1000; round++) {
      Vector left = values(anyType(), random.nextInt(128));
      check(function, left, values(anyType(), random.nextInt(128)), anyType());
    }
  }

  @Test
  void needsNoHelpWithWideResultsOfUsualTypes() {
    Vector prices = values(new DecimalType(32, 4), 80);
    Vector rates =
        column(
            new DecimalType(16, 2),
            50,
            row -> Decimal.apply(1L + ((long) row << (row % 30)), 16, 2));
    for (Builtin function :
        List.of(Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.DIVIDE)) {
      check(function, prices, rates, new DecimalType(38, 6));
    }
    assertThat(sparkCalls).isZero();
  }

  @Test
  void aSumSurvivesPassingThroughMoreThan128Bits() {
    DecimalType type = new DecimalType(38, 0);
    BigDecimal largest = new BigDecimal("9".repeat(38));
    Table table =
        new Table(
            column(INT, 20, row -> row % 2),
            column(
                type,
                20,
                row -> Decimal.apply(row % 2 == 1 && row > 10 ? largest.negate() : largest)),
            column(DataTypes.BooleanType, 20, row -> false));
    AggregateCall sum =
        new AggregateCall(
            AggregateCall.Kind.DECIMAL_SUM,
            List.of(1, 2),
            List.of(type, DataTypes.BooleanType),
            null);
    assertThat(table.through(CPU.aggregator(table.types(), List.of(0), List.of(sum))))
        .containsExactly(Arrays.asList(0, null, true), List.of(1, Decimal.apply(0), false));
  }
}
