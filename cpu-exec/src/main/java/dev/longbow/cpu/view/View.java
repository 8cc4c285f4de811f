package dev.longbow.cpu.view;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Rows whose columns are worked out when they are first asked for, for the rows asked for. */
public abstract class View implements Chunk, Batch {
  private final int rows;
  private final @Nullable Vector[] fetched;
  private final Scratch scratch;

  /** Whole columns will live in {@code scratch}. */
  protected View(int rows, int columns, Scratch scratch) {
    this.rows = rows;
    this.fetched = new Vector[columns];
    this.scratch = scratch;
  }

  /** Whether asking for the column evaluates an expression that may raise an error. */
  public static boolean canFail(Batch batch, int ordinal) {
    return batch instanceof View view && view.canFail(ordinal);
  }

  protected boolean canFail(int ordinal) {
    return false;
  }

  protected abstract Vector fetch(int ordinal, Scratch into);

  protected abstract Vector fetch(int ordinal, int[] picks, int count, Scratch into);

  @Override
  public final int rows() {
    return rows;
  }

  @Override
  public final int columnCount() {
    return fetched.length;
  }

  @Override
  public final Batch toHost() {
    return this;
  }

  @Override
  public final Vector column(int ordinal) {
    Vector column = fetched[ordinal];
    if (column == null) {
      column = fetch(ordinal, scratch.child(ordinal));
      fetched[ordinal] = column;
    }
    return column;
  }

  @Override
  public final Vector column(int ordinal, int[] picks, int count, Scratch into) {
    Vector column = fetched[ordinal];
    return column == null ? fetch(ordinal, picks, count, into) : column.take(picks, count, into);
  }
}
