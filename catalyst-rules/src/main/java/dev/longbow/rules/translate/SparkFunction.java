package dev.longbow.rules.translate;

import dev.longbow.core.expr.RowFunction;
import dev.longbow.rules.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;

/**
 * A bound Catalyst expression as a function of a row.
 *
 * @param copiedTypes the arguments' types if they must first be copied into Spark's row format:
 *     read through {@code get}, a columnar array passes its nulls off as values
 */
record SparkFunction(Expression bound, List<DataType> copiedTypes) implements RowFunction {
  static SparkFunction over(List<DataType> arguments, Expression bound) {
    boolean hasLists =
        arguments.stream()
            .anyMatch(
                type ->
                    type.existsRecursively(
                        each -> each instanceof ArrayType || each instanceof MapType));
    return new SparkFunction(bound, hasLists ? arguments : List.of());
  }

  @Override
  public Compiled compile() {
    UnsafeProjection copy =
        copiedTypes.isEmpty()
            ? null
            : UnsafeProjection.create(copiedTypes.toArray(DataType[]::new));
    MutableProjection generated =
        Projections.of(Scala.seq(List.of(bound.freshCopyIfContainsStatefulExpression())));
    DataType type = bound.dataType();
    return columnar -> generated.apply(copy == null ? columnar : copy.apply(columnar)).get(0, type);
  }
}
