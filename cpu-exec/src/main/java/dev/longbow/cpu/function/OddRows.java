package dev.longbow.cpu.function;

import org.jspecify.annotations.Nullable;

/** The rows that a kernel leaves to Spark, without those that have a null argument. */
public final class OddRows {
  private int[] rows = {};
  private boolean @Nullable [] nulls;
  private int count;

  public void start(int total, boolean @Nullable [] nullRows) {
    if (rows.length < total) {
      rows = new int[total];
    }
    nulls = nullRows;
    count = 0;
  }

  public void add(int row) {
    if (nulls == null || !nulls[row]) {
      rows[count++] = row;
    }
  }

  public int[] rows() {
    return rows;
  }

  public int count() {
    return count;
  }
}
