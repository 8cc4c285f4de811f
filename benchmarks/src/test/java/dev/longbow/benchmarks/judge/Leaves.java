package dev.longbow.benchmarks.judge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;
import scala.PartialFunction;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Exchanges what an analysed query reads, in its views and subqueries too. */
final class Leaves {
  private Leaves() {}

  static LogicalPlan replace(LogicalPlan query, UnaryOperator<LogicalPlan> change) {
    LogicalPlan changed =
        query.transformDownWithSubqueries(PartialFunction.fromFunction(change::apply));
    changed.setAnalyzed();
    return changed;
  }

  static boolean isTable(LogicalPlan node) {
    return node instanceof LogicalRelation || node instanceof DataSourceV2Relation;
  }

  static List<LogicalPlan> nodes(LogicalPlan query) {
    return CollectionConverters.asJava(
        query.collectWithSubqueries(
            PartialFunction.<LogicalPlan, LogicalPlan>fromFunction(node -> node)));
  }

  static List<InternalRow> rows(SparkSession spark, LogicalPlan node) {
    return List.of(Outcome.dataset(spark, node).queryExecution().executedPlan().executeCollect());
  }

  static LogicalPlan local(Seq<Attribute> columns, List<InternalRow> rows) {
    return new LocalRelation(
        columns, CollectionConverters.asScala(rows).toSeq(), false, Option.empty());
  }

  /** The query over its tables' rows in another order: backwards for seed 0, else shuffled. */
  static LogicalPlan reordered(SparkSession spark, LogicalPlan query, int seed) {
    return replace(
        query,
        node -> {
          if (!isTable(node)) {
            return node;
          }
          List<InternalRow> rows = new ArrayList<>(rows(spark, node));
          if (seed == 0) {
            Collections.reverse(rows);
          } else {
            Collections.shuffle(rows, new Random(seed));
          }
          return local(node.output(), rows);
        });
  }
}
