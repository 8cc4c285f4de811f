package dev.longbow.benchmarks.judge;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.PartialFunction;
import scala.collection.immutable.List$;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Moves the rows that a query spells out (VALUES lists, ranges and views of constants) into files.
 * Spark would otherwise answer most of these queries while it plans them.
 */
final class ColumnarCopies {
  private static final int MAX_RANGE_ROWS = 100_000;

  private final SparkSession spark;
  private final Path directory;
  private final Map<LogicalPlan, Optional<LogicalPlan>> copies = new HashMap<>();

  ColumnarCopies(SparkSession spark, Path directory) {
    this.spark = spark;
    this.directory = directory;
  }

  LogicalPlan substituteIn(LogicalPlan query) {
    LogicalPlan plain =
        Constants.asColumns(query)
            .transformAllExpressionsWithSubqueries(
                PartialFunction.fromFunction(ColumnarCopies::withoutIdleCast));
    return Leaves.replace(plain, node -> spellsOutRows(node) ? substitute(node) : node);
  }

  /** A view casts each column to its own type, which a copy's nullable elements would not pass. */
  private static Expression withoutIdleCast(Expression node) {
    return node instanceof Cast cast && cast.child().dataType().equals(cast.dataType())
        ? cast.child()
        : node;
  }

  private static boolean spellsOutRows(LogicalPlan node) {
    if (node instanceof Range range) {
      return range.numElements().doubleValue() <= MAX_RANGE_ROWS;
    }
    return node instanceof LocalRelation
        || (node instanceof View && node.collectLeaves().forall(OneRowRelation.class::isInstance));
  }

  private LogicalPlan substitute(LogicalPlan node) {
    return copies
        .computeIfAbsent(
            node.canonicalized(), key -> copy(node, "longbow").or(() -> copy(node, "parquet")))
        .map(copy -> withColumnsOf(node, ((MultiInstanceRelation) copy).newInstance()))
        .orElse(node);
  }

  /** Empty where the format cannot hold these types, or the rows cannot be computed. */
  private Optional<LogicalPlan> copy(LogicalPlan node, String format) {
    String path = directory.resolve(format + copies.size()).toString();
    String[] names =
        IntStream.range(0, node.output().size()).mapToObj(i -> "c" + i).toArray(String[]::new);
    try {
      Dataset<Row> rows = Outcome.dataset(spark, node).toDF(names);
      rows.coalesce(1).write().format(format).save(path);
      Dataset<Row> copy = spark.read().format(format).load(path);
      return DataType.equalsIgnoreNullability(rows.schema(), copy.schema())
          ? Optional.of(copy.queryExecution().analyzed())
          : Optional.empty();
    } catch (Exception refused) {
      return Optional.empty();
    }
  }

  private static LogicalPlan withColumnsOf(LogicalPlan node, LogicalPlan copy) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : CollectionConverters.asJava(node.output())) {
      columns.add(
          new Alias(
              copy.output().apply(columns.size()),
              column.name(),
              column.exprId(),
              column.qualifier(),
              Option.apply(column.metadata()),
              List$.MODULE$.empty()));
    }
    return new Project(CollectionConverters.asScala(columns).toSeq(), copy);
  }
}
