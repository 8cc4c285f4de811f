package dev.longbow.rules.plan;

import dev.longbow.rules.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** What a node promises its parent. It is taken from the Spark node that was replaced. */
public record Shape(Seq<Attribute> output, Partitioning partitioning, Seq<SortOrder> ordering)
    implements Serializable {
  public static Shape of(SparkPlan plan) {
    return new Shape(plan.output(), plan.outputPartitioning(), plan.outputOrdering());
  }

  public Shape unordered() {
    return new Shape(output, partitioning, Scala.seq(List.of()));
  }
}
