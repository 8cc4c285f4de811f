package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Computes columns: one output row for each input row and each list of expressions. */
public record ProjectStep(List<List<Expr>> projections) implements Step {
  public static ProjectStep of(List<Expr> columns) {
    return new ProjectStep(List.of(columns));
  }

  /** A reference to each column of the given types. */
  public static List<Expr> columns(List<DataType> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> new Expr.Column(i, types.get(i)))
        .toList();
  }

  @Override
  public List<DataType> output() {
    return projections.get(0).stream().map(Expr::type).toList();
  }

  @Override
  public boolean canFail() {
    return projections.stream().flatMap(List::stream).anyMatch(Expr::canFail);
  }

  @Override
  public boolean runsOn(Backend backend) {
    return projections.stream().flatMap(List::stream).allMatch(backend::supports);
  }

  @Override
  public ChunkStream open(ChunkStream input, OperatorContext context) {
    List<Evaluator> evaluators =
        projections.stream().map(each -> context.own(context.backend().project(each))).toList();
    return evaluators.size() == 1
        ? Chunks.map(input, evaluators.get(0)::apply)
        : Chunks.flatMap(
            input, chunk -> Chunks.forEach(evaluators, each -> Chunks.of(each.apply(chunk))));
  }

  @Override
  public int origin(int column) {
    return projections.size() == 1 && projections.get(0).get(column) instanceof Expr.Column source
        ? source.ordinal()
        : -1;
  }
}
