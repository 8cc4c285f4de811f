package dev.longbow.it.contract;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.SortKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Expressions and orderings, one row at a time and as plainly as they can be written. */
final class Reference {
  private Reference() {}

  static boolean holds(Expr condition, Object[] row) {
    return Boolean.TRUE.equals(evaluate(condition, row));
  }

  static @Nullable RuntimeException failure(Expr expr, Object[] row) {
    try {
      evaluate(expr, row);
      return null;
    } catch (ArithmeticException | NumberFormatException e) {
      return e;
    }
  }

  static @Nullable Object evaluate(Expr expr, Object[] row) {
    if (expr instanceof Expr.Column column) {
      return row[column.ordinal()];
    }
    if (expr instanceof Expr.Literal literal) {
      return literal.value();
    }
    if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      return connect(expr.children(), expr instanceof Expr.Or, row);
    }
    if (expr instanceof Expr.IsNull isNull) {
      return evaluate(isNull.operand(), row) == null;
    }
    if (expr instanceof Expr.Case choice) {
      return evaluate(holds(choice.condition(), row) ? choice.then() : choice.otherwise(), row);
    }
    if (expr instanceof Expr.Coalesce coalesce) {
      Object first = evaluate(coalesce.first(), row);
      return first != null ? first : evaluate(coalesce.second(), row);
    }
    boolean takesNulls = expr instanceof Expr.Call call && call.function() == Builtin.OPAQUE;
    Object[] operands = new Object[expr.children().size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = evaluate(expr.children().get(i), row);
      if (operands[i] == null && !takesNulls) {
        return null;
      }
    }
    return apply(expr, operands);
  }

  private static @Nullable Object connect(List<Expr> sides, Boolean deciding, Object[] row) {
    boolean unknown = false;
    for (Expr side : sides) {
      Object value = evaluate(side, row);
      if (deciding.equals(value)) {
        return deciding;
      }
      unknown |= value == null;
    }
    return unknown ? null : !deciding;
  }

  private static @Nullable Object apply(Expr expr, Object[] operands) {
    if (expr instanceof Expr.Compare compare) {
      int order = Values.compare(operands[0], operands[1]);
      return switch (compare.comparison()) {
        case EQUAL -> order == 0;
        case LESS -> order < 0;
        case LESS_OR_EQUAL -> order <= 0;
        case GREATER -> order > 0;
        case GREATER_OR_EQUAL -> order >= 0;
      };
    }
    if (expr instanceof Expr.In in) {
      return in.values().stream().anyMatch(value -> Values.compare(value, operands[0]) == 0);
    }
    if (expr instanceof Expr.Contains contains) {
      UTF8String text = (UTF8String) operands[0];
      return switch (contains.position()) {
        case START -> text.startsWith(contains.part());
        case END -> text.endsWith(contains.part());
        case ANYWHERE -> text.contains(contains.part());
      };
    }
    if (expr instanceof Expr.Call call) {
      return call.spark().compile().apply(new GenericInternalRow(operands));
    }
    return !(Boolean) operands[0];
  }

  static Comparator<Object[]> ordering(List<SortKey> keys) {
    Comparator<Object[]> all = (left, right) -> 0;
    for (SortKey key : keys) {
      Comparator<Object> ascending = Values::compare;
      Comparator<Object> values = key.ascending() ? ascending : ascending.reversed();
      all =
          all.thenComparing(
              row -> row[key.column()],
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return all;
  }

  /** The rows of each group, in their order. */
  static Collection<List<Object[]>> groups(Rows input, List<Integer> keys) {
    Map<Object[], List<Object[]>> groups =
        new TreeMap<>(ordering(keys.stream().map(key -> new SortKey(key, true, true)).toList()));
    input.rows().forEach(row -> groups.computeIfAbsent(row, first -> new ArrayList<>()).add(row));
    return groups.values();
  }
}
