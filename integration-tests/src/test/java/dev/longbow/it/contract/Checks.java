package dev.longbow.it.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Holds a back end to the {@link Reference}. */
final class Checks {
  private static final int FAILURES_TRIED = 3;

  private Checks() {}

  /** Those of the types that a back end holds. */
  static List<DataType> held(Backend backend, List<DataType> types) {
    return types.stream().filter(type -> offered(backend, backend.supports(type), type)).toList();
  }

  /** The GPU may decline work, since the CPU back end then does it; that one may not. */
  static boolean offered(Backend backend, boolean supported, Object what) {
    assertTrue(supported || !backend.name().equals("cpu"), () -> "declined " + what);
    return supported;
  }

  static void inOrder(List<List<Object>> expected, List<List<Object>> actual, Object what) {
    for (int row = 0; row < Math.min(expected.size(), actual.size()); row++) {
      int at = row;
      assertEquals(expected.get(row), actual.get(row), () -> "row " + at + " of " + what);
    }
    assertEquals(expected.size(), actual.size(), () -> "the number of rows of " + what);
  }

  static void anyOrder(List<List<Object>> expected, List<List<Object>> actual, Object what) {
    inOrder(sorted(expected), sorted(actual), what);
  }

  private static List<List<Object>> sorted(List<List<Object>> rows) {
    return rows.stream()
        .map(row -> Map.entry(row.toString(), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Checks the values where Spark has one, and the error on some of the rows where it has none. */
  static void expression(Backend backend, Rows input, Expr expr) {
    if (!offered(backend, backend.supports(expr), expr)) {
      return;
    }
    Rows good = input.where(row -> Reference.failure(expr, row) == null);
    List<Expr> columns =
        Rows.concat(
            IntStream.range(0, input.types().size()).mapToObj(input::column).toList(),
            List.of(expr));
    Rows expected = good.with(expr.type(), row -> Reference.evaluate(expr, good.rows().get(row)));
    try (Evaluator project = backend.project(columns)) {
      inOrder(expected.plain(), good.through(backend, expected.types(), project::apply), expr);
    }
    if (expr.type() instanceof BooleanType) {
      try (Evaluator filter = backend.filter(expr)) {
        inOrder(
            good.where(row -> Reference.holds(expr, row)).plain(),
            good.through(backend, good.types(), filter::apply),
            "filter " + expr);
      }
    }
    List<Object[]> bad = input.where(row -> Reference.failure(expr, row) != null).rows();
    for (Object[] row : bad.subList(0, Math.min(FAILURES_TRIED, bad.size()))) {
      Rows mixed =
          new Rows(
              input.types(),
              Rows.concat(
                  good.rows().subList(0, Math.min(9, good.size())), List.<Object[]>of(row)));
      try (Evaluator project = backend.project(columns)) {
        RuntimeException thrown =
            assertThrows(
                RuntimeException.class,
                () -> mixed.through(backend, expected.types(), project::apply),
                () -> expr + " of " + Arrays.toString(row));
        assertEquals(
            String.valueOf(Reference.failure(expr, row)), thrown.toString(), expr::toString);
      }
    }
  }

  /** Checks an expression that every back end must take against values written out. */
  static void values(Backend backend, Rows input, Expr expr, @Nullable Object... expected) {
    assertTrue(backend.supports(expr), expr::toString);
    List<DataType> output = List.of(expr.type());
    try (Evaluator project = backend.project(List.of(expr))) {
      inOrder(
          Rows.of(output, expected).plain(), input.through(backend, output, project::apply), expr);
    }
  }
}
