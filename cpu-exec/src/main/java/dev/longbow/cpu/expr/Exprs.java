package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Looks into expressions and rebuilds them. */
final class Exprs {
  private Exprs() {}

  /** The columns that an expression reads. */
  static Set<Expr.Column> columns(Expr expr) {
    Set<Expr.Column> columns = new HashSet<>();
    Deque<Expr> pending = new ArrayDeque<>(List.of(expr));
    while (!pending.isEmpty()) {
      Expr next = pending.pop();
      if (next instanceof Expr.Column column) {
        columns.add(column);
      }
      pending.addAll(next.children());
    }
    return columns;
  }

  /** What a {@code Not} negates; null for any other expression. */
  static @Nullable Expr negatedOperand(Expr expr) {
    return expr instanceof Expr.Not not ? not.operand() : null;
  }

  /** The same operator over other children. */
  static Expr map(Expr expr, UnaryOperator<Expr> change) {
    List<Expr> children = new ArrayList<>();
    for (Expr child : expr.children()) {
      children.add(change.apply(child));
    }
    if (expr instanceof Expr.Compare compare) {
      return new Expr.Compare(compare.comparison(), children.get(0), children.get(1));
    } else if (expr instanceof Expr.And) {
      return new Expr.And(children.get(0), children.get(1));
    } else if (expr instanceof Expr.Or) {
      return new Expr.Or(children.get(0), children.get(1));
    } else if (expr instanceof Expr.Not) {
      return new Expr.Not(children.get(0));
    } else if (expr instanceof Expr.IsNull) {
      return new Expr.IsNull(children.get(0));
    } else if (expr instanceof Expr.In in) {
      return new Expr.In(children.get(0), in.values());
    } else if (expr instanceof Expr.Contains contains) {
      return new Expr.Contains(children.get(0), contains.part(), contains.position());
    } else if (expr instanceof Expr.Case) {
      return new Expr.Case(children.get(0), children.get(1), children.get(2));
    } else if (expr instanceof Expr.Coalesce) {
      return new Expr.Coalesce(children.get(0), children.get(1));
    } else if (expr instanceof Expr.Call call) {
      return new Expr.Call(call.function(), children, call.type(), call.spark(), call.throwing());
    }
    return expr;
  }
}
