package dev.longbow.datasource.write;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * What Spark checks or passes on for its own file tables and not for a connector's. A connector is
 * not told which statement calls it, so this looks at the one that the thread is running.
 */
final class RunningStatement {
  private RunningStatement() {}

  /**
   * Replacing a table drops it, a managed one's files included, before the query has read a row.
   * The table is loaded just before that.
   */
  static void refuseReplacingFromItself() {
    if (planOf(SQLExecution.EXECUTION_ID_KEY()) instanceof ReplaceTableAsSelect replace
        && replace.name() instanceof ResolvedIdentifier target
        && reads(replace.query(), target)) {
      throw new IllegalArgumentException(
          "Cannot replace the table %s with a query that reads it; use INSERT OVERWRITE or insertInto"
              .formatted(target.identifier()));
    }
  }

  /** Whether an append is the second half of {@code CREATE TABLE AS}. */
  static boolean createsTable() {
    return planOf(SQLExecution.EXECUTION_ROOT_ID_KEY()) instanceof CreateTableAsSelect;
  }

  /** Under another catalog, {@code saveAsTable} calls {@code save} and leaves these out. */
  static List<String> partitionColumns() {
    return planOf(SQLExecution.EXECUTION_ID_KEY())
            instanceof CreateDataSourceTableAsSelectCommand create
        ? asJava(create.table().partitionColumnNames())
        : List.of();
  }

  private static boolean reads(LogicalPlan plan, ResolvedIdentifier target) {
    Identifier name = target.identifier();
    if (plan instanceof DataSourceV2Relation relation) {
      return relation.catalog().exists(catalog -> catalog.name().equals(target.catalog().name()))
          && relation.identifier().exists(other -> sameName(other.toString(), name));
    }
    if (plan instanceof LogicalRelation relation) {
      return relation
          .catalogTable()
          .exists(table -> sameName(table.database() + "." + table.identifier().table(), name));
    }
    return Stream.concat(asJava(plan.children()).stream(), asJava(plan.subqueries()).stream())
        .anyMatch(input -> reads(input, target));
  }

  private static boolean sameName(String other, Identifier name) {
    return ColumnNames.same(other, name.toString());
  }

  private static @Nullable LogicalPlan planOf(String idProperty) {
    Option<SparkSession> session = SparkSession.getActiveSession();
    String id =
        session.isEmpty() ? null : session.get().sparkContext().getLocalProperty(idProperty);
    QueryExecution query = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    return query == null ? null : query.logical();
  }
}
