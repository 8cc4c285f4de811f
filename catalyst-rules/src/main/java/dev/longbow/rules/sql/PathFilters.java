package dev.longbow.rules.sql;

import dev.longbow.datasource.scan.LongbowTable;
import dev.longbow.datasource.scan.PathTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.immutable.Seq;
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
    List<String> names = table.pathColumns();
    List<Attribute> pathColumns =
        CollectionConverters.asJava(relation.output()).stream()
            .map(Attribute.class::cast)
            .filter(column -> names.contains(column.name()))
            .toList();
    List<PathTest> tests = new ArrayList<>();
    collect(filter.condition(), pathColumns, tests);
    if (tests.isEmpty()) {
      return plan;
    }
    LogicalPlan restricted =
        Relations.with(relation, Map.of(Relations.TABLE, table.withPathTests(tests)));
    return filter.withNewChildren(CollectionConverters.asScala(List.of(restricted)).toList());
  }

  private static void collect(Expression term, List<Attribute> pathColumns, List<PathTest> tests) {
    if (term instanceof And and) {
      collect(and.left(), pathColumns, tests);
      collect(and.right(), pathColumns, tests);
      return;
    }
    List<Attribute> columns = pathColumns.stream().filter(term.references()::contains).toList();
    if (!columns.isEmpty()
        && columns.size() == term.references().size()
        && term.deterministic()
        && !term.exists(PathFilters::needsTask)) {
      Seq<Attribute> input = CollectionConverters.asScala(columns).toList();
      tests.add(
          new Condition(
              columns.stream().map(Attribute::name).toList(),
              BindReferences.bindReference(term, package$.MODULE$.AttributeSeq(input), false)));
    }
  }

  private static boolean needsTask(Expression part) {
    return part instanceof UserDefinedExpression
        || (part instanceof Unevaluable && !(part instanceof Attribute));
  }
}
