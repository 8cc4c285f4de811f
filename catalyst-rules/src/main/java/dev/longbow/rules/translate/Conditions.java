package dev.longbow.rules.translate;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.FilterStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.types.DataType;

/** Turns a filter's condition into steps that evaluate what Spark's generated code would. */
public final class Conditions {
  private Conditions() {}

  public static List<Step> steps(
      Expression condition, List<DataType> types, Translator translator) {
    List<Expression> conjuncts = new ArrayList<>();
    split(condition, conjuncts);
    List<Expression> nullChecks =
        new ArrayList<>(conjuncts.stream().filter(Conditions::isNullCheck).toList());
    conjuncts.removeAll(nullChecks);
    // Spark checks a column for null just before the first conjunct that uses it, and leaves the
    // other null checks to the end.
    Set<Expression> ordered = new LinkedHashSet<>();
    for (Expression conjunct : conjuncts) {
      for (Attribute column : Scala.list(conjunct.references().toSeq())) {
        if (nullChecks.stream().anyMatch(check -> check.references().contains(column))) {
          ordered.add(new IsNotNull(column));
        }
      }
      ordered.add(conjunct);
    }
    ordered.addAll(nullChecks);

    // A filter stops at a null conjunct where AND goes on, so one that can fail starts a new step.
    List<Expr> filters = new ArrayList<>();
    for (Expression conjunct : ordered) {
      Expr next = translator.translate(conjunct);
      filters.add(
          filters.isEmpty() || next.canFail()
              ? next
              : new Expr.And(filters.remove(filters.size() - 1), next));
    }
    return filters.stream().<Step>map(filter -> new FilterStep(types, filter)).toList();
  }

  private static void split(Expression condition, List<Expression> into) {
    if (condition instanceof And and) {
      split(and.left(), into);
      split(and.right(), into);
    } else {
      into.add(condition);
    }
  }

  private static boolean isNullCheck(Expression conjunct) {
    return conjunct instanceof IsNotNull check
        && !check.child().exists(node -> !node.nullIntolerant());
  }
}
