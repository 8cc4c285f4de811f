package dev.longbow.rules.translate;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.InternalRow;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.jspecify.annotations.Nullable;
import dev.longbow.core.expr.RowFunction;
import dev.longbow.rules.Scala;
import org.apache.spark.TaskContext;

/** A bound Catalyst expression as a function of a row. */
record SparkFunction(Expression bound) implements RowFunction {
  /** Generating code takes as long as interpreting many rows, which most calls never reach. */
  private static final int INTERPRETED_ROWS = 5000;

  @Override
  public Compiled compile() {
    Expression own = bound.freshCopyIfContainsStatefulExpression();
    return new Compiled() {
      private @Nullable MutableProjection generated;
      private int rows;

      @Override
      public @Nullable Object apply(InternalRow arguments) {
        if (generated == null) {
          if (rows++ < INTERPRETED_ROWS) {
            return own.eval(arguments);
          }
          generated = MutableProjection.create(Scala.seq(List.of(own)));
          generated.initialize(TaskContext.getPartitionId());
        }
        return generated.apply(arguments).get(0, own.dataType());
      }
    };
  }
}
