package dev.longbow.core.vector;

import java.util.List;

/** A batch whose columns are all at hand. */
record VectorBatch(int rows, List<Vector> columns) implements Batch {
  @Override
  public int columnCount() {
    return columns.size();
  }

  @Override
  public Vector column(int ordinal) {
    return columns.get(ordinal);
  }

  @Override
  public boolean mayHaveNulls(int ordinal) {
    return columns.get(ordinal).nulls() != null;
  }
}
