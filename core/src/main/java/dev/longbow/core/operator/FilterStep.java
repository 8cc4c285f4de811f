package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import org.apache.spark.sql.types.DataType;
import dev.longbow.core.expr.Expr;
import java.util.List;

/** Keeps the rows where a condition is true. */
public record FilterStep(List<DataType> output, Expr condition) implements Step {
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
