package dev.longbow.it.contract;

import static dev.longbow.it.contract.Values.decimal;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.AggregateCall.Kind;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.vector.SortKey;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

class AggregateContractTest {
  static final AggregateCall COUNT_ROWS = call(Kind.COUNT, List.of(), LongType);
  private static final List<List<Integer>> WITH_AND_WITHOUT_KEY = List.of(List.of(0), List.of());

  static AggregateCall call(Kind kind, List<Integer> arguments, DataType... outputs) {
    return new AggregateCall(kind, arguments, List.of(outputs), null);
  }

  private static void check(
      Backend backend, Rows input, List<Integer> keys, AggregateCall... wanted) {
    List<AggregateCall> calls =
        Stream.of(wanted)
            .filter(call -> Checks.offered(backend, backend.supports(call, input.types()), call))
            .toList();
    Rows expected = ReferenceAggregates.aggregate(input, keys, calls);
    List<List<Object>> actual =
        input.into(backend, expected.types(), backend.aggregator(input.types(), keys, calls));
    Checks.anyOrder(
        withPositiveZeroKeys(expected.plain(), keys),
        withPositiveZeroKeys(actual, keys),
        calls + " by " + keys + " of " + input.types());
  }

  private static void checkWithAndWithoutKey(Backend backend, Rows input, AggregateCall... calls) {
    for (List<Integer> keys : WITH_AND_WITHOUT_KEY) {
      check(backend, input, keys, calls);
      check(backend, input.where(row -> false), keys, calls);
      check(backend, input.where(row -> row[1] == null), keys, calls);
    }
  }

  /** Either zero may stand for the group of both. */
  private static List<List<Object>> withPositiveZeroKeys(
      List<List<Object>> rows, List<Integer> keys) {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(
                        i ->
                            i < keys.size()
                                    && (row.get(i) instanceof Double || row.get(i) instanceof Float)
                                ? (Object) (((Number) row.get(i)).doubleValue() + 0.0)
                                : row.get(i))
                    .toList())
        .toList();
  }

  @OnEachBackend
  void groupsByEveryKeyType(Backend backend) {
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows input = Rows.random(List.of(type), 500, 1).numbered();
      check(backend, input, List.of(0), COUNT_ROWS, call(Kind.SUM, List.of(1), LongType));
      check(backend, input, List.of(0));
    }
  }

  @OnEachBackend
  void groupsBySeveralKeys(Backend backend) {
    List<DataType> types = Checks.held(backend, Values.KEY_TYPES);
    Random random = new Random(2);
    for (int seed = 0; seed < 30; seed++) {
      Rows once =
          Rows.random(random.ints(4, 0, types.size()).mapToObj(types::get).toList(), 150, seed);
      Rows twice = new Rows(once.types(), Rows.concat(once.rows(), once.rows())).numbered();
      check(
          backend,
          twice,
          List.of(3, 0, 1, 2).subList(0, 2 + seed % 3),
          COUNT_ROWS,
          call(Kind.MAX, List.of(4), IntegerType));
    }
  }

  @OnEachBackend
  void growsAsKeysSpreadOut(Backend backend) {
    Rows input =
        Rows.generate(
            List.of(LongType, StringType),
            12_000,
            row ->
                new Object[] {
                  row < 4000 ? row % 50 - 20L : (long) row * row * (row % 3 - 1),
                  Values.text("k" + row / 3)
                });
    for (List<Integer> keys : List.of(List.of(0), List.of(1), List.of(0, 1))) {
      check(backend, input, keys, COUNT_ROWS);
    }
  }

  @OnEachBackend
  void mergesManyGroupsThatRecur(Backend backend) {
    Rows input =
        Rows.random(List.of(IntegerType, DoubleType, decimal(30, 2), BooleanType), 50_000, 8)
            .with(IntegerType, row -> row % 20_000)
            .with(BooleanType, row -> false);
    check(
        backend,
        input,
        List.of(4),
        COUNT_ROWS,
        new AggregateCall(Kind.SUM, List.of(0), List.of(LongType), ArithmeticException::new),
        call(Kind.MIN, List.of(1), DoubleType),
        call(Kind.DECIMAL_SUM, List.of(2, 5), decimal(38, 2), BooleanType),
        call(Kind.FIRST, List.of(0, 3), IntegerType, BooleanType),
        call(Kind.MAX_BY, List.of(1, 3), DoubleType, BooleanType));
  }

  @OnEachBackend
  void countsRowsWithoutColumns(Backend backend) {
    check(backend, Rows.random(List.of(), 100, 3), List.of(), COUNT_ROWS);
    check(backend, Rows.random(List.of(), 0, 3), List.of());
  }

  @OnEachBackend
  void sumsIntegersAndWrapsUnlessToldToFail(Backend backend) {
    for (DataType type : List.of(ByteType, ShortType, IntegerType, LongType)) {
      checkWithAndWithoutKey(
          backend,
          Rows.random(List.of(ByteType, type), 400, 4),
          call(Kind.SUM, List.of(1), LongType),
          call(Kind.COUNT, List.of(1), LongType),
          COUNT_ROWS);
    }
    AggregateCall checked =
        new AggregateCall(
            Kind.SUM, List.of(1), List.of(LongType), () -> new ArithmeticException("Spark's own"));
    List<DataType> types = List.of(IntegerType, LongType);
    checkWithAndWithoutKey(
        backend,
        Rows.of(types, 1, Long.MAX_VALUE - 1, 1, 1L, 1, null, 2, Long.MIN_VALUE + 1, 2, -1L),
        checked);
    for (List<Integer> keys : WITH_AND_WITHOUT_KEY) {
      // The second sum wraps all the way round to a small number.
      for (Rows input :
          List.of(
              Rows.of(types, 1, Long.MIN_VALUE, 1, -1L),
              Rows.generate(types, 64, row -> new Object[] {1, 1L << 58}))) {
        List<DataType> output =
            ReferenceAggregates.aggregate(input, keys, List.of(checked)).types();
        assertEquals(
            "Spark's own",
            assertThrows(
                    ArithmeticException.class,
                    () ->
                        input.into(
                            backend, output, backend.aggregator(types, keys, List.of(checked))))
                .getMessage());
      }
    }
  }

  @OnEachBackend
  void combinesBits(Backend backend) {
    checkWithAndWithoutKey(
        backend,
        Rows.random(List.of(ByteType, LongType), 300, 9),
        call(Kind.BIT_AND, List.of(1), LongType),
        call(Kind.BIT_OR, List.of(1), LongType),
        call(Kind.BIT_XOR, List.of(1), LongType));
  }

  @OnEachBackend
  void sumsDoublesFromPositiveZero(Backend backend) {
    Double[] odd = {-0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, null};
    // Quarters add up exactly, in any order.
    Rows input =
        Rows.generate(
            List.of(IntegerType, DoubleType),
            300,
            row ->
                new Object[] {
                  row % 20, row % 20 < odd.length ? odd[row % 20] : (Double) (row / 4.0 - 30)
                });
    checkWithAndWithoutKey(backend, input, call(Kind.SUM, List.of(1), DoubleType));
    checkWithAndWithoutKey(
        backend, input.where(row -> (int) row[0] > 3), call(Kind.SUM, List.of(1), DoubleType));
  }

  @OnEachBackend
  void sumsDecimalsExactly(Backend backend) {
    for (int precision : List.of(5, 8, 15, 18, 25, 28, 38)) {
      DecimalType type = decimal(precision, 2);
      Rows signed = Rows.random(List.of(ByteType, type), 400, precision);
      // With one sign, overflow does not depend on the order of rows.
      Rows negative =
          signed.where(
              row -> row[1] == null || ((Decimal) row[1]).toJavaBigDecimal().signum() <= 0);
      AggregateCall widening =
          call(
              Kind.DECIMAL_SUM,
              List.of(1, 2),
              decimal(Math.min(38, precision + 10), 2),
              BooleanType);
      checkWithAndWithoutKey(
          backend, (precision == 38 ? negative : signed).with(BooleanType, row -> false), widening);
      checkWithAndWithoutKey(
          backend,
          negative.with(BooleanType, row -> row % 60 == 7),
          widening,
          call(Kind.DECIMAL_SUM, List.of(1, 2), type, BooleanType));
    }
    Decimal quarter = Decimal.apply(new BigDecimal(BigInteger.ONE.shiftLeft(126)), 38, 0);
    Rows wrapsToZero =
        Rows.generate(
            List.of(IntegerType, decimal(38, 0), BooleanType),
            8,
            row -> new Object[] {1, quarter, false});
    checkWithAndWithoutKey(
        backend, wrapsToZero, call(Kind.DECIMAL_SUM, List.of(1, 2), decimal(38, 0), BooleanType));
  }

  @OnEachBackend
  void findsExtremesOfEveryKeyType(Backend backend) {
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows input = Rows.random(List.of(ByteType, type), 300, 5).numbered();
      checkWithAndWithoutKey(
          backend,
          input,
          call(Kind.MIN, List.of(1), type),
          call(Kind.MAX, List.of(1), type),
          call(Kind.MIN_BY, List.of(2, 1), IntegerType, type),
          call(Kind.MAX_BY, List.of(2, 1), IntegerType, type));
    }
    Rows zeros =
        Rows.of(
            List.of(IntegerType, DoubleType), 1, -0.0, 2, 0.0, 1, 0.0, 2, -0.0, 1, 0.0, 2, -0.0);
    checkWithAndWithoutKey(
        backend,
        zeros,
        call(Kind.MIN, List.of(1), DoubleType),
        call(Kind.MAX, List.of(1), DoubleType));
  }

  @OnEachBackend
  void picksValuesOfEveryType(Backend backend) {
    for (DataType type : Checks.held(backend, Values.ALL_TYPES)) {
      checkWithAndWithoutKey(
          backend,
          Rows.random(List.of(ByteType, type, BooleanType, ShortType), 200, 6),
          call(Kind.COUNT, List.of(1), LongType),
          call(Kind.FIRST, List.of(1, 2), type, BooleanType),
          call(Kind.LAST, List.of(1, 2), type, BooleanType),
          call(Kind.MAX_BY, List.of(1, 3), type, ShortType));
    }
  }

  @OnEachBackend
  void mergesMoments(Backend backend) {
    Random random = new Random(7);
    Rows input =
        Rows.generate(
            List.of(IntegerType, DoubleType, DoubleType, DoubleType),
            300,
            row ->
                new Object[] {
                  row % 7,
                  row % 3 + 1.0,
                  row % 7 == 0 || row % 11 == 0 ? null : 1e3 + random.nextGaussian(),
                  row % 3 * 0.5
                });
    AggregateCall moments =
        call(Kind.MOMENTS, List.of(1, 2, 3), DoubleType, DoubleType, DoubleType);
    if (!Checks.offered(backend, backend.supports(moments, input.types()), moments)) {
      return;
    }
    check(backend, input.where(row -> false), List.of(), moments);
    Rows expected = ReferenceAggregates.aggregate(input, List.of(0), List.of(moments));
    List<List<Object>> actual =
        input.into(
            backend,
            expected.types(),
            backend.aggregator(input.types(), List.of(0), List.of(moments)));
    assertEquals(7, actual.size());
    for (List<Object> row : actual) {
      for (int column = 1; column <= 3; column++) {
        assertEquals(
            (double) expected.rows().get((int) row.get(0))[column], (double) row.get(column), 1e-9);
      }
    }
  }

  @OnEachBackend
  void everyAccumulatorKnowsWhatItHolds(Backend backend) {
    Rows input =
        Rows.generate(
            List.of(StringType), 2000, row -> new Object[] {Values.text(row + "-".repeat(100))});
    List<SortKey> order = List.of(new SortKey(0, true, true));
    List<Supplier<Accumulator>> kernels =
        List.of(
            () -> backend.aggregator(input.types(), List.of(0), List.of(COUNT_ROWS)),
            () -> backend.joinTable(input.types(), List.of(0)),
            () -> backend.topN(input.types(), new TopN(List.of(0), order, TopN.Ranking.RANK, 1)),
            () -> backend.sorter(input.types(), order));
    for (Supplier<Accumulator> kernel : kernels) {
      try (Accumulator accumulator = kernel.get()) {
        input.feed(backend, accumulator::add);
        assertTrue(
            accumulator.rows() >= 2000, accumulator + " holds " + accumulator.rows() + " rows");
        assertTrue(
            accumulator.sizeInBytes() >= 2000 * 100,
            accumulator + " holds " + accumulator.sizeInBytes() + " bytes");
      }
    }
  }
}
