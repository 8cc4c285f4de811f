package dev.longbow.benchmarks.judge;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Makes the operands of a query such as {@code SELECT 1.5 * 2} the columns of a one-row table, so
 * that Spark's many edge cases for arithmetic and casts reach the kernels and are not folded.
 */
final class Constants {
  /** Other expressions may demand that an argument is constant. */
  private static final List<Class<?>> TAKE_COLUMNS =
      List.of(
          Alias.class,
          BinaryOperator.class,
          Cast.class,
          UnaryMinus.class,
          Not.class,
          If.class,
          CaseWhen.class,
          Coalesce.class,
          In.class,
          Substring.class);

  private final List<Attribute> columns = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();

  private Constants() {}

  static LogicalPlan asColumns(LogicalPlan query) {
    if (!(query instanceof Project project
        && project.references().isEmpty()
        && project.collectLeaves().forall(OneRowRelation.class::isInstance))) {
      return query;
    }
    Constants constants = new Constants();
    List<NamedExpression> results =
        CollectionConverters.asJava(project.projectList()).stream()
            .map(result -> (NamedExpression) constants.lift((Expression) result))
            .toList();
    if (constants.columns.isEmpty()) {
      return query;
    }
    InternalRow row = new GenericInternalRow(constants.values.toArray());
    return new Project(
        CollectionConverters.asScala(results).toSeq(),
        Leaves.local(CollectionConverters.asScala(constants.columns).toSeq(), List.of(row)));
  }

  private Expression lift(Expression node) {
    if (node instanceof Literal literal && !literal.dataType().equals(DataTypes.NullType)) {
      Attribute column =
          DataTypeUtils.toAttribute(
              DataTypes.createStructField("c" + columns.size(), literal.dataType(), true));
      columns.add(column);
      values.add(literal.value());
      return column;
    }
    return TAKE_COLUMNS.stream().anyMatch(kind -> kind.isInstance(node))
        ? node.mapChildren(this::lift)
        : node;
  }
}
