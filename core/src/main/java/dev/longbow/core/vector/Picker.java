package dev.longbow.core.vector;

import java.util.ArrayList;
import java.util.List;

/** Picks rows out of batches. Each result is valid until the next call. */
public final class Picker {
  private final Scratch scratch = new Scratch();

  /** The given rows, which never decrease. */
  public Batch pick(Batch batch, int[] rows, int count) {
    List<Vector> columns = new ArrayList<>(batch.columnCount());
    for (int i = 0; i < batch.columnCount(); i++) {
      columns.add(batch.column(i, rows, count, scratch.child(i)));
    }
    return Batch.of(count, columns);
  }

  public Batch slice(Batch batch, int start, int count) {
    if (count == batch.rows()) {
      return batch;
    }
    int[] rows = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      rows[i] = start + i;
    }
    return pick(batch, rows, count);
  }
}
