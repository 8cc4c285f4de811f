package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Splits a boolean into the terms that must all hold, in a good order to test them. */
final class Conjuncts {
  // Kinds of term in the order of testing. Null tests are cheap, but seldom reject a row.
  private static final int NUMBERS = 0;
  private static final int STRINGS = 1;
  private static final int CALLS = 2;
  private static final int NULL_TESTS = 3;
  private static final int SPARK_CALLS = 4;

  private Conjuncts() {}

  /** Terms whose conjunction is the expression, nulls and errors included. */
  static List<Expr> of(Expr expr, boolean canFail) {
    List<Expr> terms = new ArrayList<>();
    split(expr, false, terms);
    if (canFail) {
      return terms;
    }
    terms = withRangesMerged(terms);
    terms.sort(Comparator.comparingInt(Conjuncts::cost));
    return terms;
  }

  private static List<Expr> withRangesMerged(List<Expr> terms) {
    List<Expr> merged = new ArrayList<>();
    Map<Expr, Integer> placeOfOperand = new HashMap<>();
    for (Expr term : terms) {
      Range range = Range.of(term);
      Integer place =
          range == null ? null : placeOfOperand.putIfAbsent(range.operand(), merged.size());
      if (place == null) {
        merged.add(term);
      } else {
        merged.set(place, new Expr.And(merged.get(place), term));
      }
    }
    return merged;
  }

  /** The share of rows above which a term is cheaper to test on all than on just those. */
  static double denseAbove(Expr term) {
    return switch (cost(term)) {
      case NUMBERS -> 0.2;
      case STRINGS -> 0.5;
      default -> 1;
    };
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

  private static int cost(Expr expr) {
    int cost = NUMBERS;
    if (expr instanceof Expr.Call call) {
      cost = call.function() == Builtin.OPAQUE ? SPARK_CALLS : CALLS;
    } else if (Exprs.negatedOperand(expr) instanceof Expr.IsNull) {
      cost = NULL_TESTS;
    } else if (Storage.of(expr.type()) == Storage.BYTES) {
      cost = STRINGS;
    }
    for (Expr child : expr.children()) {
      cost = Math.max(cost, cost(child));
    }
    return cost;
  }
}
