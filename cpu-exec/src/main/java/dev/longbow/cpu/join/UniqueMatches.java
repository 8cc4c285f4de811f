package dev.longbow.cpu.join;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.KeyLookup;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.View;
import org.jspecify.annotations.Nullable;

/** The build row of each matched probe row, not even located until one of its columns is used. */
final class UniqueMatches extends View {
  private final BuildTable table;
  private final KeyLookup.Finder finder;
  private final int[] probeRows;
  private final Scratch scratch;
  private int @Nullable [] buildRows;

  UniqueMatches(
      BuildTable table, KeyLookup.Finder finder, int[] probeRows, int count, Scratch scratch) {
    super(count, table.columns().size(), scratch);
    this.table = table;
    this.finder = finder;
    this.probeRows = probeRows;
    this.scratch = scratch;
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return table.columns().get(ordinal).nulls() != null;
  }

  @Override
  protected Vector fetch(int ordinal, Scratch into) {
    if (buildRows == null) {
      buildRows = locate(probeRows, rows(), scratch.ints(rows()));
    }
    return table.columns().get(ordinal).take(buildRows, rows(), into);
  }

  @Override
  protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
    int[] rows = into.ints(count);
    if (buildRows == null) {
      locate(Rows.gather(probeRows, picks, count, rows), count, rows);
    } else {
      Rows.gather(buildRows, picks, count, rows);
    }
    return table.columns().get(ordinal).take(rows, count, into.child(0));
  }

  private int[] locate(int[] matched, int count, int[] to) {
    return table.lists().toFirstRows(finder.numbers(matched, count, to), count);
  }
}
