package dev.longbow.datasource.format;

import org.jspecify.annotations.Nullable;

/**
 * What statistics prove about a column in some rows. Bounds are inclusive Catalyst values in
 * Spark's order, cover every value but null and NaN, and are themselves never NaN.
 *
 * @param min null if unknown
 * @param max null if unknown
 * @param nullCount negative if unknown
 * @param mayHoldNaN whether NaN may lie above {@code max}
 * @param trust what the bounds may be used for
 */
public record ColumnBounds(
    @Nullable Object min, @Nullable Object max, long nullCount, boolean mayHoldNaN, Trust trust) {
  public static final ColumnBounds UNKNOWN =
      new ColumnBounds(null, null, -1, true, Trust.SKIP_ONLY);

  /** How far bounds can be relied on. */
  public enum Trust {
    /** They may skip rows, but never prove that all rows match. */
    SKIP_ONLY,
    /** They enclose the values, which need not reach them. */
    ENCLOSING,
    /** They are the least and the greatest value. */
    EXACT
  }
}
