package dev.longbow.cpu.sort;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.View;

/**
 * Some sorted rows. Keys that the sort's words hold whole come from there, with no cache misses.
 */
final class SortedChunk extends View {
  private final SortedRows sorted;
  private final int start;
  private final Batch gathered;

  SortedChunk(SortedRows sorted, int start, Batch gathered, Scratch scratch) {
    super(gathered.rows(), gathered.columnCount(), scratch);
    this.sorted = sorted;
    this.start = start;
    this.gathered = gathered;
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return gathered.mayHaveNulls(ordinal);
  }

  @Override
  protected Vector fetch(int ordinal, Scratch into) {
    Vector unpacked = sorted.unpack(ordinal, start, rows(), into);
    return unpacked == null ? gathered.column(ordinal) : unpacked;
  }

  @Override
  protected Vector fetch(int ordinal, int[] picks, int count, Scratch into) {
    return gathered.column(ordinal, picks, count, into);
  }
}
