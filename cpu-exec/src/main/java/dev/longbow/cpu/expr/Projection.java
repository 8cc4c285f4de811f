package dev.longbow.cpu.expr;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Selection;
import dev.longbow.cpu.view.View;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes each column when it is asked for, and only for the rows asked for. */
public final class Projection implements Evaluator {
  private final List<Expr> columns;
  private final List<Node> nodes;
  private final boolean[] failing;
  private final List<List<Expr.Column>> inputs;
  private final Scratch scratch = new Scratch();

  private Projection(List<Expr> columns) {
    this.columns = columns;
    nodes = columns.stream().map(Compiler::compile).toList();
    inputs = columns.stream().map(Exprs::columns).map(List::copyOf).toList();
    failing = new boolean[columns.size()];
    for (int i = 0; i < failing.length; i++) {
      failing[i] = columns.get(i).canFail();
    }
  }

  /** Calls that occur more than once become columns of a projection below, as lazy as any. */
  public static Evaluator of(List<Expr> columns) {
    Set<Expr> seen = new HashSet<>();
    Set<Expr> repeated = new HashSet<>();
    columns.forEach(column -> findRepeated(column, seen, repeated));
    if (repeated.isEmpty()) {
      return new Projection(columns);
    }
    Map<Expr, Integer> below = new LinkedHashMap<>();
    Evaluator upper =
        new Projection(columns.stream().map(column -> lift(column, repeated, below)).toList());
    Evaluator lower = of(List.copyOf(below.keySet()));
    return input -> upper.apply(lower.apply(input));
  }

  private static void findRepeated(Expr expr, Set<Expr> seen, Set<Expr> repeated) {
    if (expr instanceof Expr.Call && !seen.add(expr)) {
      repeated.add(expr);
    } else {
      expr.children().forEach(child -> findRepeated(child, seen, repeated));
    }
  }

  private static Expr lift(Expr expr, Set<Expr> repeated, Map<Expr, Integer> below) {
    if (expr instanceof Expr.Column || repeated.contains(expr)) {
      return new Expr.Column(below.computeIfAbsent(expr, added -> below.size()), expr.type());
    }
    return Exprs.map(expr, child -> lift(child, repeated, below));
  }

  @Override
  public Chunk apply(Chunk input) {
    return new Projected(input.toHost(), scratch.child(0));
  }

  private final class Projected extends View {
    private final Batch source;
    private final @Nullable Boolean[] failures = new Boolean[columns.size()];

    /** The rows last asked for, kept so that the columns wanted for them share their inputs. */
    private @Nullable Projected picked;

    Projected(Batch source, Scratch into) {
      super(source.rows(), columns.size(), into);
      this.source = source;
    }

    @Override
    protected boolean canFail(int ordinal) {
      Boolean fails = failures[ordinal];
      if (fails == null) {
        fails = failing[ordinal];
        for (Expr.Column column : inputs.get(ordinal)) {
          fails = fails || canFail(source, column.ordinal());
        }
        failures[ordinal] = fails;
      }
      return fails;
    }

    @Override
    public boolean mayHaveNulls(int ordinal) {
      return !(columns.get(ordinal) instanceof Expr.Column column)
          || source.mayHaveNulls(column.ordinal());
    }

    @Override
    protected Vector fetch(int ordinal, Scratch into) {
      return nodes.get(ordinal).evaluate(source, into);
    }

    @Override
    protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
      if (columns.get(ordinal) instanceof Expr.Column column) {
        return source.column(column.ordinal(), picks, count, into);
      }
      int[] kept = scratch.ints(count);
      if (picked == null
          || picked.rows() != count
          || !Arrays.equals(kept, 0, count, picks, 0, count)) {
        System.arraycopy(picks, 0, kept, 0, count);
        picked =
            new Projected(new Selection(source, kept, count, scratch.child(1)), scratch.child(2));
      }
      return picked.column(ordinal).take(Rows.first(count), count, into);
    }
  }
}
