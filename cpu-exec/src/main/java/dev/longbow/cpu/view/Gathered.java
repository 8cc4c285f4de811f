package dev.longbow.cpu.view;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stored rows in any order. */
public final class Gathered extends View {
  private final List<Vector> columns;
  private final int[] stored;
  private final boolean @Nullable [] absent;

  /** Rows flagged in {@code absent} are null in every column. */
  public Gathered(
      List<Vector> columns, int[] stored, int count, boolean @Nullable [] absent, Scratch scratch) {
    super(count, columns.size(), scratch);
    this.columns = columns;
    this.stored = stored;
    this.absent = absent;
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return absent != null || columns.get(ordinal).nulls() != null;
  }

  @Override
  protected Vector fetch(int ordinal, Scratch into) {
    return take(columns.get(ordinal), stored, rows(), absent, into);
  }

  @Override
  protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
    int[] rows = Rows.gather(stored, picks, count, into.ints(count));
    boolean[] flags = Vectors.gather(absent, picks, count, into);
    return take(columns.get(ordinal), rows, count, flags, into.child(0));
  }

  private static Vector take(
      Vector column, int[] rows, int count, boolean @Nullable [] absent, Scratch into) {
    boolean[] nulls = Vectors.gather(column.nulls(), rows, count, into);
    return column.take(rows, count, Vectors.either(nulls, absent, count, into), into);
  }
}
