package dev.longbow.datasource.arrow;

import org.jspecify.annotations.Nullable;

/**
 * The rows of an array that are wanted.
 *
 * @param picks counted from {@code first}, never decreasing and at least one; null for a plain run
 */
record Rows(long first, int count, int @Nullable [] picks) {
  static Rows range(long first, int count) {
    return new Rows(first, count, null);
  }

  /** One past the last wanted row. */
  long end() {
    return first + (picks == null ? count : picks[count - 1] + 1);
  }

  /** The run from {@code first} to the last wanted row. */
  Rows cover() {
    return range(first, (int) (end() - first));
  }
}
