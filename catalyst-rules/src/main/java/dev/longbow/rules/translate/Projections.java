package dev.longbow.rules.translate;

import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.CodeGeneratorWithInterpretedFallback;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedMutableProjection;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateMutableProjection;
import scala.collection.immutable.Seq;

/** Compiles expressions as Spark does those of a filter or of an aggregate's result. */
public final class Projections
    extends CodeGeneratorWithInterpretedFallback<Seq<Expression>, MutableProjection> {
  private Projections() {}

  /** Generates code even for one row: for some functions Spark's interpreter gives other values. */
  public static MutableProjection of(Seq<Expression> bound) {
    MutableProjection projection = new Projections().createObject(bound);
    projection.initialize(TaskContext.getPartitionId());
    return projection;
  }

  /** A shared subexpression would be computed first, even on rows where an AND guards it. */
  @Override
  public MutableProjection createCodeGeneratedObject(Seq<Expression> bound) {
    return GenerateMutableProjection.generate(bound, /* useSubexprElimination= */ false);
  }

  @Override
  public MutableProjection createInterpretedObject(Seq<Expression> bound) {
    return InterpretedMutableProjection.createProjection(bound);
  }
}
