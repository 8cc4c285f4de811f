package dev.longbow.datasource.prune;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.Expr.Comparison;
import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.schema.Widening;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides from evidence whether rows can pass a filter. It serves paths, blocks and pages of every
 * format, by working out which of true, false and null each part of the filter can be.
 */
public final class Pruning {
  static final int TRUE = 1;
  static final int FALSE = 2;
  private static final int NULL = 4;
  private static final int ANY = TRUE | FALSE | NULL;
  private static final Double NAN = Double.NaN;

  /** How many of the rows pass. {@link #PERHAPS} is always safe. */
  public enum Verdict {
    NONE,
    PERHAPS,
    ALL
  }

  private final Set<Integer> columns = new LinkedHashSet<>();
  private final List<ToIntFunction<Evidence>> terms = new ArrayList<>();

  /** For the rows where every one of the filters is true. */
  public Pruning(List<Expr> filters) {
    filters.forEach(filter -> terms.add(compile(filter)));
  }

  /** For the rows that pass both. */
  public Pruning and(Pruning other) {
    Pruning both = new Pruning(List.of());
    for (Pruning part : List.of(this, other)) {
      both.columns.addAll(part.columns);
      both.terms.addAll(part.terms);
    }
    return both;
  }

  /** The ordinals of the columns whose evidence matters. */
  public Set<Integer> columns() {
    return columns;
  }

  public boolean mayMatch(Evidence evidence) {
    for (ToIntFunction<Evidence> term : terms) {
      if ((term.applyAsInt(evidence) & TRUE) == 0) {
        return false;
      }
    }
    return true;
  }

  public Verdict judge(Evidence evidence) {
    if (!mayMatch(evidence)) {
      return Verdict.NONE;
    }
    boolean all =
        columns.stream().allMatch(column -> evidence.bounds(column).trust() != Trust.SKIP_ONLY)
            && terms.stream().allMatch(term -> term.applyAsInt(evidence) == TRUE);
    return all ? Verdict.ALL : Verdict.PERHAPS;
  }

  private ToIntFunction<Evidence> compile(Expr filter) {
    if (filter instanceof Expr.And and) {
      ToIntFunction<Evidence> left = compile(and.left());
      ToIntFunction<Evidence> right = compile(and.right());
      return evidence -> and(left.applyAsInt(evidence), right.applyAsInt(evidence));
    }
    if (filter instanceof Expr.Or or) {
      ToIntFunction<Evidence> left = compile(or.left());
      ToIntFunction<Evidence> right = compile(or.right());
      return evidence -> not(and(not(left.applyAsInt(evidence)), not(right.applyAsInt(evidence))));
    }
    if (filter instanceof Expr.Not not) {
      ToIntFunction<Evidence> operand = compile(not.operand());
      return evidence -> not(operand.applyAsInt(evidence));
    }
    if (filter instanceof Expr.Literal literal) {
      int outcome = literal.value() instanceof Boolean flag ? (flag ? TRUE : FALSE) : NULL;
      return evidence -> outcome;
    }
    if (filter instanceof Expr.IsNull test && test.operand() instanceof Expr.Column column) {
      columns.add(column.ordinal());
      return evidence -> {
        long nulls = evidence.bounds(column.ordinal()).nullCount();
        return (nulls != 0 ? TRUE : 0) | (nulls < evidence.rows() ? FALSE : 0);
      };
    }
    return compileTest(filter);
  }

  private ToIntFunction<Evidence> compileTest(Expr filter) {
    if (filter instanceof Expr.Compare compare) {
      if (compare.right() instanceof Expr.Literal literal) {
        return compileComparison(compare.left(), compare.comparison(), literal.value());
      }
      if (compare.left() instanceof Expr.Literal literal) {
        return compileComparison(compare.right(), mirror(compare.comparison()), literal.value());
      }
    }
    if (filter instanceof Expr.In in) {
      return onColumn(in.operand(), ValueTest.OneOf.of(in.values()));
    }
    if (filter instanceof Expr.Contains contains) {
      return onColumn(
          contains.operand(), new ValueTest.Holds(contains.part(), contains.position()));
    }
    return onColumn(filter, ValueTest.OneOf.of(List.of(true)));
  }

  private ToIntFunction<Evidence> compileComparison(
      Expr operand, Comparison comparison, @Nullable Object literal) {
    if (literal == null) {
      return evidence -> NULL;
    }
    return onColumn(
        operand,
        comparison == Comparison.EQUAL
            ? ValueTest.OneOf.of(List.of(literal))
            : new ValueTest.Ordered(comparison, literal));
  }

  private ToIntFunction<Evidence> onColumn(Expr operand, ValueTest test) {
    if (!(operand instanceof Expr.Column column) || !Storage.isKey(column.type())) {
      return evidence -> ANY;
    }
    int ordinal = column.ordinal();
    columns.add(ordinal);
    int ofNaN = Widening.isFloating(column.type()) ? test.outcomes(NAN, NAN, value -> true) : 0;
    return evidence -> {
      ColumnBounds bounds = evidence.bounds(ordinal);
      if (bounds.nullCount() >= evidence.rows()) {
        return NULL;
      }
      return test.outcomes(bounds.min(), bounds.max(), value -> evidence.mayHold(ordinal, value))
          | (bounds.mayHoldNaN() ? ofNaN : 0)
          | (bounds.nullCount() != 0 ? NULL : 0);
    };
  }

  /** The comparison with its sides exchanged. */
  static Comparison mirror(Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> Comparison.EQUAL;
      case LESS -> Comparison.GREATER;
      case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
      case GREATER -> Comparison.LESS;
      case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
    };
  }

  private static int not(int outcomes) {
    return (outcomes & NULL) | ((outcomes & TRUE) << 1) | ((outcomes & FALSE) >> 1);
  }

  private static int and(int left, int right) {
    boolean mayBeNull = ((left | right) & NULL) != 0 && left != FALSE && right != FALSE;
    return (left & right & TRUE) | ((left | right) & FALSE) | (mayBeNull ? NULL : 0);
  }
}
