package dev.longbow.rules.translate;

import org.apache.spark.sql.catalyst.expressions.And;
import java.util.ArrayList;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.DataType;
import dev.longbow.core.expr.Expr;
import org.apache.spark.sql.catalyst.expressions.Expression;
import dev.longbow.core.operator.FilterStep;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import java.util.List;
import dev.longbow.core.operator.Step;

/** Turns a filter's condition into steps that evaluate what Spark's generated code would. */
public final class Conditions {
  private Conditions() {}

  public static List<Step> steps(Expression condition, List<DataType> types, Translator translator) {
    List<Expression> conjuncts = new ArrayList<>();
    split(condition, conjuncts);
    List<Expression> nullChecks = new ArrayList<>(conjuncts.stream().filter(Conditions::isNullCheck).toList());
    conjuncts.removeAll(nullChecks);
    // Spark checks a column for null just before the first conjunct that uses it.
    List<Expression> ordered = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      List<Expression> due =
          nullChecks.stream().filter(check -> check.references().subsetOf(conjunct.references())).toList();
      nullChecks.removeAll(due);
      due.stream().filter(check -> !rejectsNull(conjunct, check)).forEach(ordered::add);
      ordered.add(conjunct);
    }
    ordered.addAll(nullChecks);

    // A filter stops at a null conjunct where AND goes on, so one that can fail starts a new step.
    List<Expr> filters = new ArrayList<>();
    for (Expression conjunct : ordered) {
      Expr next = translator.translate(conjunct);
      filters.add(filters.isEmpty() || next.canFail() ? next : new Expr.And(filters.remove(filters.size() - 1), next));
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
    return conjunct instanceof IsNotNull check && check.child() instanceof Attribute;
  }

  private static boolean rejectsNull(Expression conjunct, Expression nullCheck) {
    return conjunct.nullIntolerant()
        && conjunct.children().contains(nullCheck.children().head())
        && !Failures.anywhereIn(conjunct);
  }
}
