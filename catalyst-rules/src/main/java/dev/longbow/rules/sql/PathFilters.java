package dev.longbow.rules.sql;

import java.util.ArrayList;
import org.apache.spark.sql.catalyst.InternalRow;
import java.util.List;
import java.util.Map;
import dev.longbow.datasource.scan.LongbowTable;
import dev.longbow.datasource.scan.PathTest;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;

import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Lets any filter on path columns skip files, such as {@code month % 100 = 1}, where Spark pushes
 * only some forms to a source. The filter itself stays in the plan.
 */
final class PathFilters extends Rule<LogicalPlan> {
  private record Condition(List<String> columns, Expression bound) implements PathTest {
    @Override
    public boolean mayMatch(InternalRow values) {
      try {
        return Boolean.TRUE.equals(bound.eval(values));
      } catch (Exception failure) {
        // The filter above the scan raises it, if a row really gets that far.
        return true;
      }
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformDown(Relations.everywhere(PathFilters::restrict));
  }

  private static LogicalPlan restrict(LogicalPlan plan) {
    if (!(plan instanceof Filter filter
        && filter.child() instanceof DataSourceV2Relation relation
        && relation.table() instanceof LongbowTable table)) {
      return plan;
    }
    List<PathTest> tests = new ArrayList<>();
    collect(filter.condition(), relation, tests);
    if (tests.isEmpty()) {
      return plan;
    }
    LogicalPlan restricted =
        Relations.with(relation, Map.of(Relations.TABLE, table.withPathTests(tests)));
    return filter.withNewChildren(CollectionConverters.asScala(List.of(restricted)).toList());
  }

  /** Which columns come from paths is known only once the table has listed its files. */
  private static void collect(Expression term, LogicalPlan relation, List<PathTest> tests) {
    if (term instanceof And and) {
      collect(and.left(), relation, tests);
      collect(and.right(), relation, tests);
    } else if (term.deterministic() && !term.references().isEmpty() && !term.exists(PathFilters::needsTask)) {
      List<Attribute> columns =
          CollectionConverters.asJava(relation.output()).stream()
              .filter(term.references()::contains)
              .toList();
      if (columns.size() == term.references().size()) {
        var input = org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(CollectionConverters.asScala(columns).toList());
        tests.add(
            new Condition(
                columns.stream().map(Attribute::name).toList(),
                BindReferences.bindReference(term, input, false)));
      }
    }
  }

  private static boolean needsTask(Expression part) {
    return part instanceof UserDefinedExpression
        || (part instanceof Unevaluable && !(part instanceof Attribute));
  }
}
