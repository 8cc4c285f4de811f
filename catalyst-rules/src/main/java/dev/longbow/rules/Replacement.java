package dev.longbow.rules;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * How one of Spark's nodes would be replaced.
 *
 * @param inputs the new node's children before they are rewritten: Spark's, less needless sorts
 * @param node makes the new node from its rewritten inputs
 */
record Replacement(
    Settings.Operator operator,
    List<SparkPlan> inputs,
    Flow flow,
    Function<List<SparkPlan>, SparkPlan> node) {

  /** What a node does with the order of its input. */
  enum Flow {
    /** Yields rows as they come, in their order. */
    STREAMS,
    /** The same, and gives wrong results unless they are sorted. */
    STREAMS_SORTED,
    /** Takes in everything first; no order matters to it. */
    BLOCKS,
    /** Takes in everything first, but may pick a row by its position. */
    BLOCKS_IN_ORDER
  }

  /** Whether the node that it made drops an ordering that Spark's promised. */
  boolean losesOrder(SparkPlan spark, SparkPlan made) {
    return flow != Flow.STREAMS
        && made.outputOrdering().isEmpty()
        && spark.outputOrdering().nonEmpty();
  }
}
