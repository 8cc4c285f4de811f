package dev.longbow.rules.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import scala.Option;
import dev.longbow.datasource.CatalogRelation;
import dev.longbow.datasource.scan.LongbowTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.jdk.javaapi.CollectionConverters;

/** Puts the real table in place of what Delta's or Iceberg's {@code spark_catalog} loads. */
final class CatalogTables extends Rule<LogicalPlan> {
  private final SparkSession session;

  CatalogTables(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Relations.everywhere(this::replaceWithTarget));
  }

  /** The target of an insert is a field of the statement, not a child. */
  private LogicalPlan replaceWithTarget(LogicalPlan plan) {
    if (!(plan instanceof InsertIntoStatement insert)) {
      return replace(plan);
    }
    LogicalPlan target = replace(insert.table());
    return target.fastEquals(insert.table())
        ? plan
        : Relations.with(insert, Map.of(Relations.TABLE, target));
  }

  private LogicalPlan replace(LogicalPlan plan) {
    if (!(plan instanceof LogicalRelation old
        && old.relation() instanceof CatalogRelation relation
        && old.catalogTable().isDefined())) {
      return plan;
    }
    CatalogTable declared = old.catalogTable().get();
    Map<String, String> options = new HashMap<>(CollectionConverters.asJava(declared.properties()));
    options.putAll(relation.options());
    List<String> partitions = CollectionConverters.asJava(declared.partitionColumnNames());
    Identifier name =
        Identifier.of(new String[] {declared.database()}, declared.identifier().table());
    return Relations.with(
        Relations.load(session, Option.apply(relation.schema()), options),
        Map.of(
            Relations.TABLE,
            new LongbowTable(relation.schema(), partitions, options),
            Relations.CATALOG,
            Option.apply(session.sessionState().catalogManager().v2SessionCatalog()),
            Relations.IDENTIFIER,
            Option.apply(name)));
  }
}
