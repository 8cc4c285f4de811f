package dev.longbow.datasource.write;

import dev.longbow.core.scan.PrunableScan;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.jspecify.annotations.Nullable;

/** Runs a query for a writer: as batches where it ends in Longbow's scan or operators. */
final class PlanOutput {
  private PlanOutput() {}

  /** Rows or columnar batches, in at least one partition. */
  static JavaRDD<?> of(QueryExecution query) {
    SparkPlan plan = query.executedPlan();
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      plan = adaptive.finalPhysicalPlan();
    }
    SparkPlan columnar = ownColumnarInput(plan);
    JavaRDD<?> output =
        columnar == null ? plan.execute().toJavaRDD() : columnar.executeColumnar().toJavaRDD();
    return output.getNumPartitions() > 0
        ? output
        : new JavaSparkContext(output.context()).parallelize(List.of(), 1);
  }

  /** Another plugin's batches may not be readable on the host, so its transition stays. */
  private static @Nullable SparkPlan ownColumnarInput(SparkPlan plan) {
    SparkPlan top = plan instanceof WholeStageCodegenExec stage ? stage.child() : plan;
    if (!(top instanceof ColumnarToRowTransition transition)) {
      return null;
    }
    SparkPlan child = transition.child();
    SparkPlan input = child instanceof InputAdapter adapter ? adapter.child() : child;
    boolean isOurs =
        input.nodeName().startsWith("Longbow")
            || (input instanceof BatchScanExec scan && scan.scan() instanceof PrunableScan);
    return isOurs ? input : null;
  }
}
