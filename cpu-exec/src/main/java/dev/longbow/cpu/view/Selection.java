package dev.longbow.cpu.view;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;

/** Some rows of a batch, which never decrease but may repeat. */
public final class Selection extends View {
  private final Batch source;
  private final int[] selected;

  public Selection(Batch source, int[] selected, int count, Scratch scratch) {
    super(count, source.columnCount(), scratch);
    this.source = source;
    this.selected = selected;
  }

  /** For rows that do not repeat: the source itself, if they are all of it. */
  public static Batch narrow(Batch source, int[] selected, int count, Scratch scratch) {
    return count == source.rows() ? source : new Selection(source, selected, count, scratch);
  }

  @Override
  protected boolean canFail(int ordinal) {
    return canFail(source, ordinal);
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return source.mayHaveNulls(ordinal);
  }

  @Override
  protected Vector fetch(int ordinal, Scratch into) {
    return source.column(ordinal, selected, rows(), into);
  }

  @Override
  protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
    int[] composed = Rows.gather(selected, picks, count, into.ints(count));
    return source.column(ordinal, composed, count, into.child(0));
  }
}
