package dev.longbow.datasource.write;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** Asks Spark's plan for the distribution and order in which a write's rows must arrive. */
final class WriteOrder {
  private WriteOrder() {}

  /** The input's columns in their places, perhaps with one more after them. */
  static Dataset<Row> apply(Dataset<Row> input, Destination destination) {
    List<Attribute> columns = outputOf(input);
    List<Attribute> pathColumns =
        destination.paths().ordinals().stream().map(columns::get).toList();
    List<Column> byPath = pathColumns.stream().map(WriteOrder::uncollated).toList();
    List<Attribute> keys = destination.sortOrdinals().stream().map(columns::get).toList();
    List<Column> order = new ArrayList<>(byPath);
    Dataset<Row> rows = input;
    if (destination.needsCurve()) {
      rows =
          input.select(
              functions.col("*"), CurveKey.of(input, keys, pathColumns).as("longbow_curve"));
      order.add(ExpressionUtils.column(outputOf(rows).get(columns.size())));
    } else if (!keys.isEmpty()) {
      keys.forEach(key -> order.add(ExpressionUtils.column(key)));
    } else if (!byPath.isEmpty() || destination.paths().hasFixedNames()) {
      order.addAll(ownOrder(input, columns));
    }
    Column[] sort = order.toArray(Column[]::new);
    if (destination.paths().hasFixedNames()) {
      rows =
          byPath.isEmpty() ? rows.repartition(1) : rows.repartition(byPath.toArray(Column[]::new));
    } else if (!keys.isEmpty()) {
      return rows.orderBy(sort);
    }
    return order.isEmpty() ? rows : rows.sortWithinPartitions(sort);
  }

  private static List<Attribute> outputOf(Dataset<Row> rows) {
    return asJava(rows.queryExecution().analyzed().output());
  }

  /** Values that a collation calls equal still have paths of their own. */
  private static Column uncollated(Attribute attribute) {
    Column column = ExpressionUtils.column(attribute);
    return attribute.dataType() instanceof StringType text && !text.isUTF8BinaryCollation()
        ? column.cast(DataTypes.StringType)
        : column;
  }

  /** The order that the user gave the rows, which Spark would drop below a sort by path. */
  private static List<Column> ownOrder(Dataset<Row> input, List<Attribute> columns) {
    List<SortOrder> order = asJava(input.queryExecution().optimizedPlan().outputOrdering());
    return order.stream()
        .takeWhile(key -> asJava(key.references().toSeq()).stream().allMatch(in(columns)))
        .map(ExpressionUtils::column)
        .toList();
  }

  private static Predicate<Attribute> in(List<Attribute> columns) {
    return attribute -> columns.stream().anyMatch(attribute::semanticEquals);
  }
}
