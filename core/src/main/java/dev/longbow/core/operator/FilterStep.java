package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** Keeps the rows where a condition is true. */
public record FilterStep(List<DataType> output, Expr condition) implements Step {
  /** The same rows, but a conjunct that is null stops a row, where AND would go on to the next. */
  public List<Step> byConjunct() {
    return condition instanceof Expr.And and
        ? Stream.of(and.left(), and.right())
            .flatMap(each -> new FilterStep(output, each).byConjunct().stream())
            .toList()
        : List.of(this);
  }

  @Override
  public boolean runsOn(Backend backend) {
    return backend.supports(condition);
  }

  @Override
  public ChunkStream open(ChunkStream input, OperatorContext context) {
    return Chunks.map(input, context.own(context.backend().filter(condition))::apply);
  }

  @Override
  public boolean canFail() {
    return condition.canFail();
  }

  @Override
  public int origin(int column) {
    return column;
  }
}
