package dev.longbow.rules.plan;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.JoinSpec;
import dev.longbow.core.operator.JoinSpec.Keep;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.Step;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Declined;
import dev.longbow.rules.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.Seq;

/** What the two hash joins share: how Spark's join types map to a probe and a build side. */
abstract class HashJoinExec extends PipelinedExec {
  private final Seq<Expression> leftKeys;
  private final Seq<Expression> rightKeys;
  private final JoinType type;
  private final Option<Expression> condition;
  private final boolean buildsLeft;

  HashJoinExec(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType type,
      Option<Expression> condition,
      List<Object> manner,
      List<SparkPlan> children,
      Shape shape) {
    super(
        Stream.concat(Stream.of(leftKeys, rightKeys, type, condition), manner.stream()).toList(),
        children,
        shape);
    this.leftKeys = leftKeys;
    this.rightKeys = rightKeys;
    this.type = type;
    this.condition = condition;
    buildsLeft = manner.contains(BuildLeft$.MODULE$);
  }

  /** The steps that join, given those that add the build side's computed keys to its rows. */
  abstract List<Step> join(JoinSpec spec, List<Step> buildKeys, boolean running);

  @Override
  final SparkPlan streamed() {
    return child(buildsLeft ? 1 : 0);
  }

  public final SparkPlan built() {
    return child(buildsLeft ? 0 : 1);
  }

  @Override
  public final List<Step> steps(boolean running) {
    for (int i = 0; i < leftKeys.size(); i++) {
      Declined.unless(
          leftKeys.apply(i).dataType().equals(rightKeys.apply(i).dataType()),
          "keys of differing or nested types");
    }
    List<Attribute> buildInput = Scala.list(built().output());
    Columns probe = new Columns(input());
    Columns build = new Columns(buildInput);
    List<Integer> probeKeys =
        probe.addKeys(Scala.list(buildsLeft ? rightKeys : leftKeys), translator(running));
    List<Integer> buildKeys =
        build.addKeys(
            Scala.list(buildsLeft ? leftKeys : rightKeys),
            new Translator(running).bind(buildInput, 0));
    int probeWidth = probe.types().size();
    Expr test =
        condition.isEmpty()
            ? null
            : translator(running).bind(buildInput, probeWidth).translate(condition.get());
    boolean pairs =
        !(type instanceof ExistenceJoin
            || type.equals(LeftSemi$.MODULE$)
            || type.equals(LeftAnti$.MODULE$));
    // Spark stops at a row's first match, so it may never reach the pair that fails.
    Declined.unless(
        pairs || test == null || !test.canFail(), "a condition that can fail after a match");
    JoinSpec spec =
        new JoinSpec(
            new JoinSpec.Side(probe.types(), probeKeys, keep(!buildsLeft)),
            new JoinSpec.Side(build.types(), buildKeys, keep(buildsLeft)),
            test,
            pairs);

    List<Expr> joined = ProjectStep.columns(spec.output());
    int leftStart = pairs && buildsLeft ? probeWidth : 0;
    List<Expr> output =
        new ArrayList<>(joined.subList(leftStart, leftStart + child(0).output().size()));
    if (pairs) {
      int rightStart = buildsLeft ? 0 : probeWidth;
      output.addAll(joined.subList(rightStart, rightStart + child(1).output().size()));
    } else if (type instanceof ExistenceJoin) {
      output.add(joined.get(joined.size() - 1));
    }
    List<Step> steps = new ArrayList<>(probe.steps());
    steps.addAll(join(spec, build.steps(), running));
    if (!output.equals(joined)) {
      steps.add(ProjectStep.of(output));
    }
    return steps;
  }

  private Keep keep(boolean left) {
    if (type instanceof InnerLike) {
      return Keep.NONE;
    }
    if (type.equals(FullOuter$.MODULE$)) {
      return Keep.UNMATCHED;
    }
    if (type.equals(RightOuter$.MODULE$)) {
      return left ? Keep.NONE : Keep.UNMATCHED;
    }
    if (type.equals(LeftOuter$.MODULE$) || type.equals(LeftAnti$.MODULE$)) {
      return left ? Keep.UNMATCHED : Keep.NONE;
    }
    if (type.equals(LeftSemi$.MODULE$)) {
      return left ? Keep.MATCHED : Keep.NONE;
    }
    Declined.unless(type instanceof ExistenceJoin, "the join type " + type);
    return left ? Keep.FLAGGED : Keep.NONE;
  }
}
