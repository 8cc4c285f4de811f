package dev.longbow.it.contract;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

class ExpressionContractTest {
  @OnEachBackend
  void comparesColumnsAndLiterals(Backend backend) {
    Random random = new Random(1);
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows input = Rows.random(List.of(type, type), 150, 1);
      for (Expr.Comparison comparison : Expr.Comparison.values()) {
        Checks.expression(
            backend, input, new Expr.Compare(comparison, input.column(0), input.column(1)));
        for (int i = 0; i < 3; i++) {
          Expr literal = new Expr.Literal(Values.orNull(type, random), type);
          Checks.expression(backend, input, new Expr.Compare(comparison, input.column(0), literal));
          Checks.expression(backend, input, new Expr.Compare(comparison, literal, input.column(1)));
        }
      }
    }
  }

  @OnEachBackend
  void findsValuesInLists(Backend backend) {
    Random random = new Random(2);
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows input = Rows.random(List.of(type), 200, 2);
      for (int count : List.of(0, 1, 3, 40)) {
        List<Object> values =
            Stream.generate(() -> Values.random(type, random))
                .limit(count)
                .filter(Objects::nonNull)
                .toList();
        Checks.expression(backend, input, new Expr.In(input.column(0), values));
        Checks.expression(backend, input, new Expr.Not(new Expr.In(input.column(0), values)));
      }
    }
  }

  @OnEachBackend
  void findsPartsOfStrings(Backend backend) {
    Rows input = Rows.random(List.of(StringType), 300, 3);
    for (Expr.Position position : Expr.Position.values()) {
      for (String part :
          List.of("", "a", "c", "bc", "é", "😀", "\0", "%", "123456789", "0123456789abcdefg")) {
        Checks.expression(
            backend, input, new Expr.Contains(input.column(0), Values.text(part), position));
      }
    }
  }

  @OnEachBackend
  void choosesBetweenValuesOfEveryType(Backend backend) {
    Random random = new Random(4);
    for (DataType type : Checks.held(backend, Values.ALL_TYPES)) {
      Rows input = Rows.random(List.of(type, type, BooleanType), 120, 4);
      Expr literal = new Expr.Literal(Values.random(type, random), type);
      for (Expr other : List.of(input.column(1), literal, new Expr.Literal(null, type))) {
        Checks.expression(backend, input, other);
        Checks.expression(backend, input, new Expr.IsNull(other));
        Checks.expression(backend, input, new Expr.Case(input.column(2), input.column(0), other));
        Checks.expression(backend, input, new Expr.Case(input.column(2), other, literal));
        Checks.expression(backend, input, new Expr.Coalesce(input.column(0), other));
      }
    }
  }

  @OnEachBackend
  void randomTreesFailOnlyWhereSparkWould(Backend backend) {
    for (int seed = 0; seed < 200; seed++) {
      Rows input =
          Rows.random(List.of(IntegerType, IntegerType, IntegerType, BooleanType), 90, seed);
      Random random = new Random(seed);
      Checks.expression(backend, input, seed % 3 == 0 ? number(random, 3) : condition(random, 4));
    }
  }

  private static Expr condition(Random random, int depth) {
    return switch (depth == 0 ? random.nextInt(2) : 1 + random.nextInt(10)) {
      case 0 -> new Expr.Literal(Values.orNull(BooleanType, random), BooleanType);
      case 1 -> new Expr.Column(3, BooleanType);
      case 2, 3 -> new Expr.And(condition(random, depth - 1), condition(random, depth - 1));
      case 4, 5 -> new Expr.Or(condition(random, depth - 1), condition(random, depth - 1));
      case 6 -> new Expr.Not(condition(random, depth - 1));
      case 7 ->
          new Expr.IsNull(
              random.nextBoolean() ? number(random, depth - 1) : condition(random, depth - 1));
      case 8 -> new Expr.In(number(random, depth - 1), List.of(0, 1, -3));
      default ->
          new Expr.Compare(
              Expr.Comparison.values()[random.nextInt(5)],
              number(random, depth - 1),
              number(random, depth - 1));
    };
  }

  private static Expr number(Random random, int depth) {
    List<Builtin> functions =
        List.of(Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.REMAINDER);
    return switch (depth == 0 ? random.nextInt(3) : 2 + random.nextInt(6)) {
      case 0 -> new Expr.Literal(Values.orNull(IntegerType, random), IntegerType);
      case 1, 2 -> new Expr.Column(random.nextInt(3), IntegerType);
      case 3 ->
          new Expr.Case(
              condition(random, depth - 1), number(random, depth - 1), number(random, depth - 1));
      case 4 -> new Expr.Coalesce(number(random, depth - 1), number(random, depth - 1));
      default ->
          Calls.ANSI.arithmetic(
              functions.get(random.nextInt(4)),
              number(random, depth - 1),
              number(random, depth - 1));
    };
  }

  @OnEachBackend
  void chainsFiltersAndProjections(Backend backend) {
    Rows input =
        Rows.random(
            Rows.concat(List.of(BooleanType, IntegerType), Checks.held(backend, Values.ALL_TYPES)),
            600,
            5);
    Expr positive = Calls.greater(input.column(1), Calls.integer(0));
    List<Expr> columns =
        Rows.concat(
            IntStream.range(0, input.types().size()).mapToObj(input::column).toList(),
            List.of(positive));
    Rows expected =
        input
            .where(row -> Reference.holds(new Expr.And(input.column(0), positive), row))
            .with(BooleanType, row -> true);
    try (Evaluator first = backend.filter(input.column(0));
        Evaluator project = backend.project(columns);
        Evaluator second = backend.filter(new Expr.Column(columns.size() - 1, BooleanType))) {
      Checks.inOrder(
          expected.plain(),
          input.through(
              backend, expected.types(), chunk -> second.apply(project.apply(first.apply(chunk)))),
          "chain");
    }
  }

  @OnEachBackend
  void projectionsDoNotFailForRowsOrColumnsThatAreDropped(Backend backend) {
    Rows input = Rows.generate(List.of(IntegerType), 100, row -> new Object[] {row % 5});
    Expr divisor = input.column(0);
    Expr remainder = Calls.ANSI.arithmetic(Builtin.REMAINDER, Calls.integer(7), divisor);
    Expr plusOne =
        Calls.ANSI.arithmetic(Builtin.ADD, new Expr.Column(1, IntegerType), Calls.integer(1));
    Rows kept = input.where(row -> (int) row[0] > 0);
    Rows expected = kept.with(IntegerType, row -> 7 % (int) kept.rows().get(row)[0] + 1);
    try (Evaluator first = backend.project(List.of(divisor, remainder));
        Evaluator second = backend.project(List.of(divisor, plusOne));
        Evaluator filter = backend.filter(Calls.greater(divisor, Calls.integer(0)));
        Evaluator narrow = backend.project(List.of(divisor))) {
      Checks.inOrder(
          expected.plain(),
          input.through(
              backend, expected.types(), chunk -> filter.apply(second.apply(first.apply(chunk)))),
          "rows");
      Checks.inOrder(
          input.plain(),
          input.through(backend, input.types(), chunk -> narrow.apply(first.apply(chunk))),
          "columns");
    }
  }
}
