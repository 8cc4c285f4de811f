package dev.longbow.cpu.aggregate;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;

/**
 * A batch with each row's group.
 *
 * @param grouped false if there are no keys, so that every row is in group zero
 * @param groupCount how many groups there are, those of this batch included
 */
record GroupedRows(Batch batch, int[] groups, boolean grouped, int groupCount) {
  /** Flat values of which none is null, and their groups. */
  record Values(Vector vector, int[] groups) {}

  /** A column without its null rows. */
  Values values(int ordinal, Scratch into) {
    Vector column = batch.column(ordinal).flat(into.child(0));
    boolean[] nulls = column.nulls();
    if (nulls == null) {
      return new Values(column, groups);
    }
    int[] rows = into.ints(column.size());
    int count = Rows.where(nulls, false, column.size(), rows);
    Vector present = column.take(rows, count, null, into.child(1));
    return new Values(present, Rows.gather(groups, rows, count, rows));
  }
}
