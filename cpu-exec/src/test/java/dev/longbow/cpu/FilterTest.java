package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.LONG;
import static dev.longbow.cpu.Table.STRING;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The edges of the filters' fast paths. */
class FilterTest {
  private final Random random = new Random(1);

  private static void check(Table table, Expr test, Function<List<Object>, Boolean> expected) {
    List<List<Object>> rows = table.rows();
    assertThat(Table.rows(CPU.filter(test).apply(table.whole()).toHost()))
        .isEqualTo(rows.stream().filter(row -> Boolean.TRUE.equals(expected.apply(row))).toList());
    assertThat(Table.rows(CPU.project(List.of(test)).apply(table.whole()).toHost()))
        .isEqualTo(rows.stream().map(expected).map(Collections::singletonList).toList());
  }

  private static Expr compare(Expr.Comparison comparison, Expr left, Object right) {
    return new Expr.Compare(comparison, left, new Expr.Literal(right, left.type()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rangesReachTheEndsOfTheirType(boolean longs) {
    long max = longs ? Long.MAX_VALUE : Integer.MAX_VALUE;
    List<Number> edges =
        Stream.of(-max - 1, -max, -1L, 0L, 1L, max - 1, max)
            .map(edge -> longs ? (Number) edge : (Number) edge.intValue())
            .toList();
    Table table = new Table(column(longs ? LONG : INT, 70, row -> edges.get(row % 7)));
    for (Number low : edges) {
      for (Number high : edges) {
        check(
            table,
            new Expr.And(
                compare(Expr.Comparison.GREATER, table.expr(0), low),
                compare(Expr.Comparison.LESS_OR_EQUAL, table.expr(0), high)),
            row -> {
              long value = ((Number) row.get(0)).longValue();
              return value > low.longValue() && value <= high.longValue();
            });
        check(
            table,
            new Expr.In(table.expr(0), List.of(low, high)),
            row -> low.equals(row.get(0)) || high.equals(row.get(0)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 10, 30, 60, 100})
  void nullsAreTheSameWhetherTermsRunDenselyOrNot(int percentPassing) {
    IntFunction<Object> percent = row -> random.nextInt(10) == 0 ? null : random.nextInt(100);
    Table table =
        new Table(column(INT, 500, percent), column(INT, 500, percent), column(INT, 500, percent));
    Expr all = new Expr.Literal(true, DataTypes.BooleanType);
    Expr any = new Expr.Literal(false, DataTypes.BooleanType);
    for (int ordinal = 0; ordinal < 3; ordinal++) {
      Expr term = compare(Expr.Comparison.LESS, table.expr(ordinal), percentPassing);
      all = new Expr.And(term, all);
      any = new Expr.Or(term, any);
    }
    for (boolean decisive : new boolean[] {false, true}) {
      check(
          table,
          decisive ? any : all,
          row -> {
            if (row.stream().anyMatch(v -> v != null && (int) v < percentPassing == decisive)) {
              return decisive;
            }
            return row.contains(null) ? null : !decisive;
          });
    }
  }

  @Test
  void longChainsOfTermsAndBranchesShareTheirArrays() {
    int terms = 400;
    Table table = new Table(column(INT, 4096, row -> row % 1000), Table.rowNumbers(4096));
    Expr any = new Expr.Literal(false, DataTypes.BooleanType);
    Expr choice = any;
    for (int term = 0; term < terms; term++) {
      Expr equal = compare(Expr.Comparison.EQUAL, table.expr(0), 2 * term);
      any = new Expr.Or(any, equal);
      choice = new Expr.Case(equal, compare(Expr.Comparison.GREATER, table.expr(1), -1), choice);
    }
    for (Expr chain : List.of(any, choice)) {
      check(table, chain, row -> (int) row.get(0) % 2 == 0 && (int) row.get(0) < 2 * terms);
      Evaluator filter = CPU.filter(chain);
      filter.apply(table.whole());
      assertThat(SizeEstimator.estimate(filter)).isLessThan(2 << 20);
    }
  }

  private String text(String alphabet, int length) {
    return random
        .ints(length, 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 8, 9, 15, 16, 17, 33})
  void findsLiteralsOfEveryLengthButNeverAcrossRows(int length) {
    String literal = text("ab\0", length);
    List<String> values = new ArrayList<>(List.of(literal, literal + "\0", "a" + literal + "b"));
    for (int cut = 0; cut < length; cut++) {
      values.add(literal.substring(0, cut));
      values.add(literal.substring(cut));
      values.add(literal.substring(0, cut) + "c" + literal.substring(cut + 1));
    }
    Table table = new Table(column(STRING, values.size(), values::get));
    UTF8String part = UTF8String.fromString(literal);
    check(
        table,
        compare(Expr.Comparison.EQUAL, table.expr(0), part),
        row -> literal.equals(row.get(0)));
    check(
        table,
        compare(Expr.Comparison.LESS, table.expr(0), part),
        row -> literal.compareTo((String) row.get(0)) > 0);
    Map<Expr.Position, BiFunction<String, String, Boolean>> tests =
        Map.of(
            Expr.Position.START, String::startsWith,
            Expr.Position.END, String::endsWith,
            Expr.Position.ANYWHERE, String::contains);
    tests.forEach(
        (position, test) ->
            check(
                table,
                new Expr.Contains(table.expr(0), part, position),
                row -> test.apply((String) row.get(0), literal)));
  }

  @Test
  void likeAgreesWithARegularExpression() {
    Table table = new Table(column(STRING, 200, row -> text("aabé€", random.nextInt(12))));
    for (int round = 0; round < 300; round++) {
      String pattern = text(round % 2 == 0 ? "aabé%%" : "aabé%%_", random.nextInt(7));
      Pattern regex = Pattern.compile(pattern.replace("%", ".*").replace('_', '.'));
      Expr like =
          Table.call(
              Builtin.LIKE,
              DataTypes.BooleanType,
              row -> fail("Valid text needs no help from Spark"),
              table.expr(0),
              new Expr.Literal(UTF8String.fromString(pattern), STRING));
      check(table, like, row -> regex.matcher((String) row.get(0)).matches());
    }
  }
}
