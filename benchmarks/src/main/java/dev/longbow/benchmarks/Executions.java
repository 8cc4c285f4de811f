package dev.longbow.benchmarks;

import dev.longbow.cli.Plans;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.util.QueryExecutionListener;

/** Finds out which operators Spark ran. */
final class Executions implements QueryExecutionListener {
  /** Nodes that only connect others, and do no operator's work. */
  private static final Pattern CONNECTOR =
      Pattern.compile(
          "Adaptive.*|.*QueryStage|AQEShuffleRead|WholeStageCodegen.*|InputAdapter|Reused.*"
              + "|.*Subquery.*|.*ColumnarToRow|RowToColumnar|.*Object|MapPartitions|EmptyRelation");

  private static final Pattern OUR_SCAN = Pattern.compile(" LongbowScan |Format: LongbowParquet");

  private final List<SparkPlan> roots = new CopyOnWriteArrayList<>();

  private Executions() {}

  /** The plans of all that an action runs. */
  static Plans during(SparkSession spark, Runnable action) throws TimeoutException {
    Executions listener = new Executions();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.listenerManager().register(listener);
    try {
      action.run();
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      spark.listenerManager().unregister(listener);
    }
    return new Plans(listener.roots);
  }

  /** The distinct names of the operators. */
  static List<String> operators(Plans plans) {
    return plans
        .nodes()
        .map(Executions::name)
        .filter(name -> !CONNECTOR.matcher(name).matches())
        .distinct()
        .sorted()
        .toList();
  }

  /** Longbow's scans run inside Spark's scan nodes, which add their table to their name. */
  private static String name(SparkPlan node) {
    boolean isOurScan =
        node.children().isEmpty() && OUR_SCAN.matcher(node.simpleString(Integer.MAX_VALUE)).find();
    return isOurScan ? "LongbowScan" : node.nodeName().replaceFirst(" .*", "");
  }

  @Override
  public void onSuccess(String function, QueryExecution execution, long nanos) {
    roots.add(execution.executedPlan());
  }

  @Override
  public void onFailure(String function, QueryExecution execution, Exception failure) {}
}
