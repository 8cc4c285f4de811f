package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowCaller;
import dev.longbow.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/** Evaluates expressions a column at a time, over chunks that have rows. For one thread. */
final class Interpreter {
  private final IdentityHashMap<Expr.Call, RowCaller> callers = new IdentityHashMap<>();

  /** The caller closes the result. */
  ColumnVector evaluate(Expr expr, GpuChunk chunk) {
    try (Ops ops = new Ops()) {
      return compute(expr, chunk, ops).incRefCount();
    }
  }

  private ColumnVector compute(Expr expr, GpuChunk chunk, Ops ops) {
    if (expr instanceof Expr.Column column) {
      return chunk.column(column.ordinal());
    }
    if (expr instanceof Expr.Literal literal) {
      return ops.repeat(
          ops.keep(DeviceTypes.scalar(literal.value(), literal.type())), chunk.rows());
    }
    if (expr instanceof Expr.Call call) {
      return call(call, operands(call, chunk, ops), ops);
    }
    if (expr instanceof Expr.Compare compare) {
      List<ColumnVector> sides = operands(compare, chunk, ops);
      return Predicates.compare(compare.comparison(), sides.get(0), sides.get(1), ops);
    }
    ColumnVector first = ops.keep(evaluate(expr.children().get(0), chunk));
    if (expr instanceof Expr.And and) {
      return ops.and(
          first, where(() -> ops.orElse(first, ops.bool(true)), and.right(), chunk, ops));
    }
    if (expr instanceof Expr.Or or) {
      return ops.or(first, where(() -> notTrue(first, ops), or.right(), chunk, ops));
    }
    if (expr instanceof Expr.Case choice) {
      return ops.keep(
          first.ifElse(
              where(() -> first, choice.then(), chunk, ops),
              where(() -> notTrue(first, ops), choice.otherwise(), chunk, ops)));
    }
    if (expr instanceof Expr.Coalesce coalesce) {
      if (!first.hasNulls()) {
        return first;
      }
      ColumnVector missing = ops.keep(first.isNull());
      return ops.keep(missing.ifElse(where(() -> missing, coalesce.second(), chunk, ops), first));
    }
    if (expr instanceof Expr.In in) {
      return Predicates.in(in, first, ops);
    }
    if (expr instanceof Expr.Contains contains) {
      return Predicates.contains(contains, first, ops);
    }
    return expr instanceof Expr.Not ? ops.not(first) : ops.keep(first.isNull());
  }

  private static ColumnVector notTrue(ColumnVector flags, Ops ops) {
    return ops.not(ops.orElse(flags, ops.bool(false)));
  }

  /** Spark does not evaluate an operand in a row where an earlier one is null. */
  private List<ColumnVector> operands(Expr expr, GpuChunk chunk, Ops ops) {
    List<ColumnVector> operands = new ArrayList<>();
    for (Expr child : expr.children()) {
      List<ColumnVector> withNulls = operands.stream().filter(ColumnVector::hasNulls).toList();
      operands.add(
          withNulls.isEmpty()
              ? ops.keep(evaluate(child, chunk))
              : where(
                  () -> withNulls.stream().map(ops::isNotNull).reduce(ops::and).orElseThrow(),
                  child,
                  chunk,
                  ops));
    }
    return operands;
  }

  /** The expression in the rows that are wanted. The others hold anything, and raise no error. */
  private ColumnVector where(Supplier<ColumnVector> wanted, Expr expr, GpuChunk chunk, Ops ops) {
    if (!chunk.canFail(expr)) {
      return ops.keep(evaluate(expr, chunk));
    }
    ColumnVector rows = ops.rowsWhere(wanted.get());
    ColumnVector nulls = ops.repeat(ops.nullOf(DeviceTypes.of(expr.type())), chunk.rows());
    return Ops.size(rows) == 0
        ? nulls
        : ops.scatter(ops.keep(evaluate(expr, chunk.select(rows, ops))), rows, nulls);
  }

  /** The device's result, in which Spark's own code replaces the rows that are not ordinary. */
  private ColumnVector call(Expr.Call call, List<ColumnVector> arguments, Ops ops) {
    List<ColumnVector> unusual = new ArrayList<>();
    ColumnVector result = new Builtins(ops, unusual::add).apply(call, arguments);
    if (unusual.isEmpty()) {
      return result;
    }
    ColumnVector rows =
        ops.rowsWhere(
            ops.and(unusual.stream().reduce(ops::or).orElseThrow(), ops.isNotNull(result)));
    if (Ops.size(rows) == 0) {
      return result;
    }
    Vector[] onHost = new Vector[arguments.size()];
    Arrays.setAll(
        onHost,
        i -> Download.toHost(ops.gather(arguments.get(i), rows), call.children().get(i).type()));
    Vector answers =
        callers.computeIfAbsent(call, RowCaller::new).apply(onHost, null, Ops.size(rows));
    return ops.scatter(StagedColumn.upload(answers, ops), rows, result);
  }
}
