package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Splits a boolean into the terms that must all hold, in a good order to test them. */
final class Conjuncts {
  private Conjuncts() {}

  /** Terms whose conjunction is the expression, nulls and errors included. */
  static List<Expr> of(Expr expr, boolean canFail) {
    List<Expr> terms = new ArrayList<>();
    split(expr, false, terms);
    if (canFail) {
      return terms;
    }
    for (int i = 0; i < terms.size(); i++) {
      Range range = Range.of(terms.get(i));
      for (int j = terms.size() - 1; range != null && j > i; j--) {
        Range other = Range.of(terms.get(j));
        if (other != null && other.operand().equals(range.operand())) {
          terms.set(i, new Expr.And(terms.get(i), terms.remove(j)));
        }
      }
    }
    terms.sort(Comparator.comparingInt(Conjuncts::cost));
    return terms;
  }

  /** Leaves out IS NOT NULL where another term is true only for a value that is not null. */
  static List<Expr> withoutImpliedNullTests(List<Expr> terms) {
    Set<Expr> notNull = new HashSet<>();
    for (Expr term : terms) {
      Range range = Range.of(term);
      if (range != null) {
        notNull.add(range.operand());
      } else if (term instanceof Expr.Compare
          || term instanceof Expr.In
          || term instanceof Expr.Contains) {
        notNull.addAll(term.children());
      }
    }
    return terms.stream()
        .filter(
            term ->
                !(Exprs.negatedOperand(term) instanceof Expr.IsNull test
                    && notNull.contains(test.operand())))
        .toList();
  }

  private static void split(Expr expr, boolean negated, List<Expr> terms) {
    if (expr instanceof Expr.Not not) {
      split(not.operand(), !negated, terms);
    } else if (negated ? expr instanceof Expr.Or : expr instanceof Expr.And) {
      split(expr.children().get(0), negated, terms);
      split(expr.children().get(1), negated, terms);
    } else {
      terms.add(negated ? new Expr.Not(expr) : expr);
    }
  }

  /** Numbers first, then strings, then null tests, which seldom reject, then Spark's own code. */
  private static int cost(Expr expr) {
    int cost = 0;
    if (expr instanceof Expr.Call call && call.function() == Builtin.OPAQUE) {
      cost = 3;
    } else if (Exprs.negatedOperand(expr) instanceof Expr.IsNull) {
      cost = 2;
    } else if (Storage.of(expr.type()) == Storage.BYTES) {
      cost = 1;
    }
    for (Expr child : expr.children()) {
      cost = Math.max(cost, cost(child));
    }
    return cost;
  }
}
