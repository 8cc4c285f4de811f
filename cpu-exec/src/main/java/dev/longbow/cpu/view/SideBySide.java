package dev.longbow.cpu.view;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;

/** The columns of one batch and then those of another with as many rows. */
public final class SideBySide extends View {
  private final Batch left;
  private final Batch right;
  private final int split;

  public SideBySide(Batch left, Batch right, Scratch scratch) {
    super(left.rows(), left.columnCount() + right.columnCount(), scratch);
    this.left = left;
    this.right = right;
    this.split = left.columnCount();
  }

  @Override
  protected boolean canFail(int ordinal) {
    return ordinal < split ? canFail(left, ordinal) : canFail(right, ordinal - split);
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return ordinal < split ? left.mayHaveNulls(ordinal) : right.mayHaveNulls(ordinal - split);
  }

  @Override
  protected Vector fetch(int ordinal, Scratch into) {
    return ordinal < split ? left.column(ordinal) : right.column(ordinal - split);
  }

  @Override
  protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
    return ordinal < split
        ? left.column(ordinal, picks, count, into)
        : right.column(ordinal - split, picks, count, into);
  }
}
