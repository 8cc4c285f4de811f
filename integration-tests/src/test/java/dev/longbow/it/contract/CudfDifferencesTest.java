package dev.longbow.it.contract;

import static dev.longbow.it.contract.AggregateContractTest.COUNT_ROWS;
import static dev.longbow.it.contract.AggregateContractTest.call;
import static dev.longbow.it.contract.Values.decimal;
import static dev.longbow.it.contract.Values.text;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.AggregateCall.Kind;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.SortKey;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;

/**
 * One test for each way in which cuDF, left to itself, differs from Spark. Answers are written out.
 */
class CudfDifferencesTest {
  private static final List<DataType> INT = List.of(IntegerType);
  private static final List<DataType> INTS = List.of(IntegerType, IntegerType);
  private static final List<DataType> DOUBLE = List.of(DoubleType);
  private static final List<Integer> FIRST = List.of(0);

  private static void aggregates(
      Backend backend,
      Rows input,
      List<Integer> keys,
      List<AggregateCall> calls,
      @Nullable Object... expected) {
    List<DataType> types = ReferenceAggregates.aggregate(input, keys, calls).types();
    Checks.anyOrder(
        Rows.of(types, expected).plain(),
        input.into(backend, types, backend.aggregator(input.types(), keys, calls)),
        calls);
  }

  private static void sorts(
      Backend backend,
      Rows input,
      boolean ascending,
      boolean nullsFirst,
      @Nullable Object... expected) {
    List<SortKey> order = List.of(new SortKey(0, ascending, nullsFirst));
    Checks.inOrder(
        Rows.of(input.types(), expected).plain(),
        input.into(backend, input.types(), backend.sorter(input.types(), order)),
        order);
  }

  private static void leftJoins(
      Backend backend, Rows probe, Rows build, @Nullable Object... expected) {
    try (JoinTable table = JoinContractTest.table(backend, build, FIRST);
        JoinTable.Prober prober = table.prober(probe.types(), FIRST, null, false)) {
      Checks.inOrder(
          Rows.of(Rows.concat(probe.types(), build.types()), expected).plain(),
          JoinContractTest.pairs(backend, prober, probe, build.types(), true),
          "join");
    }
  }

  private static Decimal number(String digits) {
    return Decimal.apply(digits);
  }

  @OnEachBackend
  void nanInComparisons(Backend backend) {
    Rows input =
        Rows.of(
            List.of(DoubleType, DoubleType), NaN, NaN, NaN, POSITIVE_INFINITY, 1.0, NaN, NaN, null);
    Checks.values(
        backend,
        input,
        new Expr.Compare(Expr.Comparison.EQUAL, input.column(0), input.column(1)),
        true,
        false,
        false,
        null);
    Checks.values(
        backend, input, Calls.greater(input.column(0), input.column(1)), false, true, false, null);
  }

  @OnEachBackend
  void nanInKeys(Backend backend) {
    Rows input =
        Rows.of(DOUBLE, Double.longBitsToDouble(0xfff8000000000000L), POSITIVE_INFINITY, NaN);
    sorts(backend, input, true, true, POSITIVE_INFINITY, NaN, NaN);
    aggregates(backend, input, FIRST, List.of(COUNT_ROWS), NaN, 2L, POSITIVE_INFINITY, 1L);
    leftJoins(backend, input, Rows.of(DOUBLE, NaN), NaN, NaN, POSITIVE_INFINITY, null, NaN, NaN);
  }

  @OnEachBackend
  void nanInMinAndMax(Backend backend) {
    Rows input = Rows.of(List.of(IntegerType, DoubleType), 1, NaN, 1, 3.0, 2, NaN, 2, null);
    aggregates(
        backend,
        input,
        FIRST,
        List.of(call(Kind.MIN, List.of(1), DoubleType), call(Kind.MAX, List.of(1), DoubleType)),
        1,
        3.0,
        NaN,
        2,
        NaN,
        NaN);
  }

  @OnEachBackend
  void negativeZero(Backend backend) {
    Rows input = Rows.of(DOUBLE, 0.0, -0.0, 0.0);
    Checks.values(
        backend,
        input,
        Calls.LEGACY.call(Builtin.NORMALIZE, in -> new NormalizeNaNAndZero(in[0]), input.column(0)),
        0.0,
        0.0,
        0.0);
    sorts(backend, input, true, true, 0.0, -0.0, 0.0);
    leftJoins(backend, input, Rows.of(DOUBLE, -0.0), 0.0, -0.0, -0.0, -0.0, 0.0, -0.0);
  }

  @OnEachBackend
  void floatSumsHaveADoublesPrecision(Backend backend) {
    Rows input = Rows.of(List.of(FloatType), 0x1p24f, 1f, 1f, 1f);
    try (Evaluator widen = backend.project(List.of(Calls.ANSI.cast(input.column(0), DoubleType)));
        Accumulator sum =
            backend.aggregator(DOUBLE, List.of(), List.of(call(Kind.SUM, FIRST, DoubleType)))) {
      input.feed(backend, chunk -> sum.add(widen.apply(chunk)));
      assertEquals(List.of(List.of(0x1p24 + 3)), Rows.read(sum.drain(), DOUBLE));
    }
  }

  @OnEachBackend
  void nullJoinKeys(Backend backend) {
    leftJoins(
        backend, Rows.of(INT, null, 1), Rows.of(INTS, null, 7, 1, 8), null, null, null, 1, 1, 8);
  }

  @OnEachBackend
  void nullGroupKeys(Backend backend) {
    aggregates(backend, Rows.of(INT, null, 0, null), FIRST, List.of(COUNT_ROWS), null, 2L, 0, 1L);
  }

  @OnEachBackend
  void nullOrder(Backend backend) {
    Rows input = Rows.of(INT, 2, null, 1);
    sorts(backend, input, true, true, null, 1, 2);
    sorts(backend, input, true, false, 1, 2, null);
    sorts(backend, input, false, true, null, 2, 1);
    sorts(backend, input, false, false, 2, 1, null);
  }

  @OnEachBackend
  void andAndOrWithNulls(Backend backend) {
    Rows input =
        Rows.of(
            List.of(BooleanType, BooleanType), null, false, null, true, false, null, true, null);
    Checks.values(
        backend, input, new Expr.And(input.column(0), input.column(1)), false, null, false, null);
    Checks.values(
        backend, input, new Expr.Or(input.column(0), input.column(1)), null, true, null, true);
  }

  @OnEachBackend
  void countsAreLongs(Backend backend) {
    aggregates(
        backend,
        Rows.of(INT, null, 5),
        List.of(),
        List.of(COUNT_ROWS, call(Kind.COUNT, FIRST, LongType)),
        2L,
        1L);
  }

  @OnEachBackend
  void emptyInput(Backend backend) {
    aggregates(
        backend,
        Rows.of(INT),
        List.of(),
        List.of(COUNT_ROWS, call(Kind.SUM, FIRST, LongType)),
        0L,
        null);
    aggregates(backend, Rows.of(INT), FIRST, List.of(COUNT_ROWS));
  }

  @OnEachBackend
  void integerOverflow(Backend backend) {
    Rows input = Rows.of(INTS, 65536, 65536, 1, 0);
    Checks.values(
        backend,
        input,
        Calls.LEGACY.arithmetic(Builtin.MULTIPLY, input.column(0), input.column(1)),
        0,
        0);
    Checks.values(
        backend,
        input,
        Calls.LEGACY.arithmetic(Builtin.REMAINDER, input.column(0), input.column(1)),
        0,
        null);
    for (Builtin function : List.of(Builtin.MULTIPLY, Builtin.REMAINDER)) {
      assertThrows(
          SparkArithmeticException.class,
          () ->
              Checks.values(
                  backend,
                  input,
                  Calls.ANSI.arithmetic(function, input.column(0), input.column(1))));
    }
  }

  @OnEachBackend
  void errorsInBranches(Backend backend) {
    Rows input = Rows.of(INT, 0, 4);
    Expr positive = Calls.greater(input.column(0), Calls.integer(0));
    Expr remainder = Calls.ANSI.arithmetic(Builtin.REMAINDER, Calls.integer(7), input.column(0));
    Checks.values(backend, input, new Expr.Case(positive, remainder, Calls.integer(-1)), -1, 3);
    Checks.values(
        backend,
        input,
        new Expr.And(positive, Calls.greater(remainder, Calls.integer(0))),
        false,
        true);
    Checks.values(
        backend,
        input,
        new Expr.Or(new Expr.Not(positive), new Expr.IsNull(remainder)),
        true,
        false);
  }

  @OnEachBackend
  void integerSumsAreLongs(Backend backend) {
    AggregateCall sum =
        new AggregateCall(Kind.SUM, FIRST, List.of(LongType), ArithmeticException::new);
    aggregates(
        backend,
        Rows.of(INT, Integer.MAX_VALUE, Integer.MAX_VALUE),
        List.of(),
        List.of(sum),
        4294967294L);
  }

  @OnEachBackend
  void decimalSumsKnowTheirPrecision(Backend backend) {
    Rows input =
        Rows.of(List.of(decimal(3, 1), BooleanType), number("99.9"), false, number("0.1"), false);
    aggregates(
        backend,
        input,
        List.of(),
        List.of(
            call(Kind.DECIMAL_SUM, List.of(0, 1), decimal(13, 1), BooleanType),
            call(Kind.DECIMAL_SUM, List.of(0, 1), decimal(3, 1), BooleanType)),
        number("100.0"),
        false,
        null,
        true);
  }

  @OnEachBackend
  void decimalsRoundHalfUpAndDoNotWrap(Backend backend) {
    Rows input =
        Rows.of(
            List.of(decimal(4, 2)),
            number("0.25"),
            number("-0.25"),
            number("0.24"),
            number("99.95"));
    Checks.values(
        backend,
        input,
        Calls.LEGACY.cast(input.column(0), decimal(3, 1)),
        number("0.3"),
        number("-0.3"),
        number("0.2"),
        null);
    Rows large = Rows.of(List.of(decimal(38, 0)), number("18446744073709551616"), number("3"));
    Checks.values(
        backend,
        large,
        Calls.LEGACY.arithmetic(Builtin.MULTIPLY, large.column(0), large.column(0)),
        null,
        number("9"));
  }

  @OnEachBackend
  void datesAndTimestampsAreNotRebasedOrShifted(Backend backend) {
    Rows dates =
        Rows.of(
            List.of(DateType),
            (int) LocalDate.of(1582, 10, 10).toEpochDay(),
            (int) LocalDate.of(50_000, 1, 31).toEpochDay());
    Checks.values(
        backend,
        dates,
        Calls.LEGACY.call(Builtin.DAY_OF_MONTH, in -> new DayOfMonth(in[0]), dates.column(0)),
        10,
        31);
    sorts(
        backend,
        Rows.of(List.of(TimestampType), Long.MAX_VALUE, -1L, Long.MIN_VALUE),
        true,
        true,
        Long.MIN_VALUE,
        -1L,
        Long.MAX_VALUE);
  }

  @OnEachBackend
  void stringsOrderByUnsignedBytes(Backend backend) {
    sorts(
        backend,
        Rows.of(List.of(StringType), text("😀"), text("\uFFFD"), text("a"), text("B")),
        true,
        true,
        text("B"),
        text("a"),
        text("\uFFFD"),
        text("😀"));
  }

  @Tag("slow")
  @OnEachBackend
  void aJoinMayYieldMoreTextThanOneColumnHolds(Backend backend) {
    Rows build = Rows.of(List.of(IntegerType, StringType), 1, text("x".repeat(1 << 16)));
    Rows probe = Rows.generate(INT, 40_000, row -> new Object[] {1});
    List<DataType> joined = List.of(IntegerType, IntegerType, StringType);
    try (JoinTable table = JoinContractTest.table(backend, build, FIRST);
        JoinTable.Prober prober = table.prober(INT, FIRST, null, false);
        Accumulator count =
            backend.aggregator(joined, List.of(), List.of(call(Kind.COUNT, List.of(2), LongType)));
        ChunkStream chunks = backend.load(new Source(probe, new Random(1)), INT)) {
      for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
        ChunkStream pairs = prober.pairs(chunk, false);
        for (Chunk piece = pairs.next(); piece != null; piece = pairs.next()) {
          count.add(piece);
        }
      }
      assertEquals(List.of(List.of(40_000L)), Rows.read(count.drain(), List.of(LongType)));
    }
  }

  @OnEachBackend
  void anUnmatchedRowDoesNotGatherTheLastOne(Backend backend) {
    leftJoins(backend, Rows.of(INT, 9, 2), Rows.of(INTS, 1, 10, 2, 20), 9, null, null, 2, 2, 20);
  }

  @OnEachBackend
  void sortsAreStable(Backend backend) {
    Rows input = Rows.generate(INTS, 5000, row -> new Object[] {row % 2, row});
    sorts(
        backend,
        input,
        true,
        true,
        IntStream.range(0, 5000)
            .flatMap(row -> IntStream.of(row / 2500, row % 2500 * 2 + row / 2500))
            .boxed()
            .toArray());
  }
}
