package dev.longbow.rules.sql;

import dev.longbow.datasource.scan.LongbowTable;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Spark fails an assertion when it translates, for a connector, a nested AND, OR or NOT of a cast
 * or a null. This writes such an operand as a comparison that means the same.
 */
final class BooleanOperands extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.exists(BooleanOperands::isLongbowTable)
        ? plan.transformAllExpressions(Relations.everywhere(BooleanOperands::rewrite))
        : plan;
  }

  private static boolean isLongbowTable(LogicalPlan plan) {
    return plan instanceof DataSourceV2Relation relation
        && relation.table() instanceof LongbowTable;
  }

  private static Expression rewrite(Expression expression) {
    return expression instanceof And || expression instanceof Or || expression instanceof Not
        ? expression.mapChildren(operand -> asPredicate(operand, expression))
        : expression;
  }

  private static Expression asPredicate(Expression operand, Expression parent) {
    if (operand instanceof Literal literal && literal.value() == null) {
      // Compared with a constant, the null would be folded back into a bare one.
      Expression first = parent.children().head();
      return new EqualTo(operand, first.foldable() ? parent.children().last() : first);
    }
    return operand instanceof Cast ? new EqualTo(operand, Literal.TrueLiteral()) : operand;
  }
}
