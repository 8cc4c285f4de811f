package dev.longbow.it.contract;

import static dev.longbow.it.contract.Values.decimal;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Every {@link Builtin} against Catalyst's own code, with ANSI mode on and off. */
class CallContractTest {
  private static final List<DataType> PRIMITIVES =
      List.of(ByteType, ShortType, IntegerType, LongType, FloatType, DoubleType);
  private static final List<DataType> DECIMALS =
      List.of(
          decimal(3, 3),
          decimal(9, 0),
          decimal(12, 2),
          decimal(18, 6),
          decimal(25, 4),
          decimal(38, 0),
          decimal(38, 18));

  @OnEachBackend
  void primitiveArithmetic(Backend backend) {
    Random random = new Random(1);
    for (DataType type : PRIMITIVES) {
      Rows input = Rows.random(List.of(type, type), 250, 1);
      for (Calls mode : Calls.values()) {
        for (Builtin function :
            List.of(
                Builtin.ADD,
                Builtin.SUBTRACT,
                Builtin.MULTIPLY,
                Builtin.REMAINDER,
                Builtin.DIVIDE)) {
          if (function != Builtin.DIVIDE || type.equals(DoubleType)) {
            Expr literal = new Expr.Literal(Values.random(type, random), type);
            Checks.expression(
                backend, input, mode.arithmetic(function, input.column(0), input.column(1)));
            Checks.expression(backend, input, mode.arithmetic(function, input.column(0), literal));
            Checks.expression(backend, input, mode.arithmetic(function, literal, input.column(1)));
          }
        }
      }
    }
  }

  @OnEachBackend
  void decimalArithmetic(Backend backend) {
    int seed = 0;
    for (DataType left : DECIMALS) {
      for (DataType right : DECIMALS) {
        Rows input = Rows.random(List.of(left, right), 80, seed++);
        for (Builtin function :
            List.of(Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.DIVIDE)) {
          Checks.expression(
              backend,
              input,
              Calls.values()[seed % 2].arithmetic(function, input.column(0), input.column(1)));
        }
      }
      Rows input = Rows.random(List.of(left, left), 80, seed);
      Checks.expression(
          backend,
          input,
          Calls.ANSI.arithmetic(Builtin.REMAINDER, input.column(0), input.column(1)));
    }
  }

  @OnEachBackend
  void negationAndCasts(Backend backend) {
    List<DataType> numbers = Rows.concat(PRIMITIVES, DECIMALS);
    for (DataType from : numbers) {
      Rows input = Rows.random(List.of(from), 100, 2);
      for (Calls mode : Calls.values()) {
        Checks.expression(
            backend,
            input,
            mode.call(Builtin.NEGATE, in -> new UnaryMinus(in[0]), input.column(0)));
        for (DataType to : numbers) {
          Checks.expression(backend, input, mode.cast(input.column(0), to));
        }
      }
    }
  }

  @OnEachBackend
  void unscaledValuesAndNormalFloats(Backend backend) {
    Rows input =
        Rows.random(
            List.of(decimal(7, 2), decimal(18, 4), LongType, FloatType, DoubleType), 200, 3);
    for (Calls mode : Calls.values()) {
      for (int column = 0; column < 2; column++) {
        Checks.expression(
            backend,
            input,
            mode.call(Builtin.REINTERPRET, in -> new UnscaledValue(in[0]), input.column(column)));
        Checks.expression(
            backend,
            input,
            mode.call(
                Builtin.NORMALIZE, in -> new NormalizeNaNAndZero(in[0]), input.column(3 + column)));
      }
      for (int precision : List.of(8, 17)) {
        Checks.expression(
            backend,
            input,
            mode.call(
                Builtin.REINTERPRET, in -> new MakeDecimal(in[0], precision, 2), input.column(2)));
      }
    }
  }

  @OnEachBackend
  void fieldsOfDates(Backend backend) {
    Rows input = Rows.random(List.of(DateType), 600, 4);
    Checks.expression(
        backend, input, Calls.LEGACY.call(Builtin.YEAR, in -> new Year(in[0]), input.column(0)));
    Checks.expression(
        backend, input, Calls.LEGACY.call(Builtin.MONTH, in -> new Month(in[0]), input.column(0)));
    Checks.expression(
        backend,
        input,
        Calls.LEGACY.call(Builtin.DAY_OF_MONTH, in -> new DayOfMonth(in[0]), input.column(0)));
  }

  @OnEachBackend
  void substrings(Backend backend) {
    Rows input = withMalformedText(Rows.random(List.of(StringType), 80, 5));
    for (int position : List.of(Integer.MIN_VALUE, -20, -2, 0, 1, 2, 20, Integer.MAX_VALUE)) {
      for (int length : List.of(-1, 0, 1, 3, Integer.MAX_VALUE)) {
        Checks.expression(
            backend,
            input,
            substring(input.column(0), Calls.integer(position), Calls.integer(length)));
      }
    }
    Rows varying = Rows.random(List.of(StringType, IntegerType, IntegerType), 300, 5);
    Checks.expression(
        backend, varying, substring(varying.column(0), varying.column(1), varying.column(2)));
  }

  private static Expr substring(Expr... arguments) {
    return Calls.LEGACY.call(
        Builtin.SUBSTRING, in -> new Substring(in[0], in[1], in[2]), arguments);
  }

  @OnEachBackend
  void patterns(Backend backend) {
    Rows input = withMalformedText(Rows.random(List.of(StringType), 200, 6));
    for (String pattern :
        List.of(
            "", "%", "%%", "_", "__", "a", "a%", "%c", "a_c", "a%c", "%b%b%", "%a_%c", "_%_", "%é%",
            "_本_", "%ab%abc", "a.c")) {
      Checks.expression(
          backend,
          input,
          Calls.LEGACY.call(
              Builtin.LIKE,
              in -> new Like(in[0], in[1]),
              input.column(0),
              new Expr.Literal(Values.text(pattern), StringType)));
    }
  }

  /** Files can hold any bytes in a string column. */
  private static Rows withMalformedText(Rows input) {
    Object[] malformed =
        Stream.of(
                new byte[] {'a', -1, 'c'},
                new byte[] {'a', -128, -128, 'c'},
                new byte[] {-61, 'a', 'c'})
            .map(UTF8String::fromBytes)
            .toArray();
    return new Rows(
        input.types(), Rows.concat(input.rows(), Rows.of(input.types(), malformed).rows()));
  }

  @OnEachBackend
  void opaqueCallsSeeNullsToo(Backend backend) {
    Rows input = Rows.random(List.of(StringType, StringType), 200, 7);
    Checks.expression(
        backend, input, Calls.LEGACY.call(Builtin.OPAQUE, in -> new Hex(in[0]), input.column(0)));
    Checks.expression(
        backend,
        input,
        Calls.LEGACY.call(
            Builtin.OPAQUE,
            in -> new EqualNullSafe(in[0], in[1]),
            input.column(0),
            input.column(1)));
    Checks.expression(
        backend,
        input,
        Calls.LEGACY.call(
            Builtin.OPAQUE,
            in -> new EqualNullSafe(in[0], in[1]),
            input.column(0),
            new Expr.Literal(null, StringType)));
  }
}
