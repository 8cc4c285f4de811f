package dev.longbow.rules.plan;

import dev.longbow.core.operator.JoinSpec;
import dev.longbow.core.operator.PartitionedJoinStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.Seq;

/** A hash join of two inputs that are partitioned alike. */
public final class LongbowShuffledJoinExec extends HashJoinExec {
  public LongbowShuffledJoinExec(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType type,
      Option<Expression> condition,
      BuildSide side,
      SparkPlan left,
      SparkPlan right,
      Shape shape) {
    super(leftKeys, rightKeys, type, condition, List.of(side), List.of(left, right), shape);
  }

  @Override
  List<Step> join(JoinSpec spec, List<Step> buildKeys, boolean running) {
    return List.of(
        new PartitionedJoinStep(
            spec, Columns.typesOf(Scala.list(built().output())), buildKeys, null));
  }

  @Override
  boolean canSpill() {
    return true;
  }
}
