package dev.longbow.rules.sql;

import dev.longbow.datasource.scan.LongbowScan;
import dev.longbow.rules.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Lets Spark merge scalar subqueries that aggregate the same rows, as it does over its own files.
 * It merges only equal scans, so each is given the columns of all.
 */
final class SubqueryScans extends Rule<LogicalPlan> {
  /** The positions of a scan relation's fields that no line has moved. */
  private static final int RELATION = 0;

  private static final int SCAN = 1;
  private static final int OUTPUT = 2;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.SCALAR_SUBQUERY())) {
      return plan;
    }
    List<DataSourceV2ScanRelation> scans = new ArrayList<>();
    forEachScan(
        plan,
        scan -> {
          scans.add(scan);
          return scan;
        });
    return scans.size() < 2 ? plan : forEachScan(plan, scan -> widened(scan, scans));
  }

  private static LogicalPlan forEachScan(
      LogicalPlan plan, Function<DataSourceV2ScanRelation, LogicalPlan> change) {
    return plan.transformAllExpressions(
        Relations.everywhere(
            expression ->
                expression instanceof ScalarSubquery subquery
                        && subquery.children().isEmpty()
                        && subquery.plan() instanceof Aggregate total
                    ? subquery.withNewPlan(
                        total.withNewChildInternal(withScan(total.child(), change)))
                    : expression));
  }

  private static LogicalPlan withScan(
      LogicalPlan node, Function<DataSourceV2ScanRelation, LogicalPlan> change) {
    if (node instanceof Project || node instanceof Filter) {
      return node.mapChildren(child -> withScan(child, change));
    }
    return node instanceof DataSourceV2ScanRelation relation
            && relation.scan() instanceof LongbowScan
        ? change.apply(relation)
        : node;
  }

  private static LogicalPlan widened(
      DataSourceV2ScanRelation own, List<DataSourceV2ScanRelation> all) {
    LongbowScan scan = (LongbowScan) own.scan();
    List<DataSourceV2ScanRelation> alike =
        all.stream().filter(other -> scan.readsSameRows((LongbowScan) other.scan())).toList();
    List<StructField> fields =
        alike.stream()
            .flatMap(other -> Arrays.stream(other.scan().readSchema().fields()))
            .distinct()
            .toList();
    // A struct that is pruned in two ways would appear twice.
    if (alike.size() < 2
        || fields.stream().map(StructField::name).distinct().count() < fields.size()) {
      return own;
    }
    List<StructField> present = List.of(scan.readSchema().fields());
    List<AttributeReference> output =
        fields.stream()
            .map(
                field ->
                    present.contains(field)
                        ? own.output().apply(present.indexOf(field))
                        : DataTypeUtils.toAttribute(field))
            .toList();
    return Relations.with(
        own,
        Map.of(
            RELATION, alike.get(0).relation(),
            SCAN, scan.withColumns(new StructType(fields.toArray(StructField[]::new))),
            OUTPUT, Scala.seq(output)));
  }
}
