package dev.longbow.datasource.prune;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import org.jspecify.annotations.Nullable;

/** What is known of some rows, by the ordinals of a filter's columns. */
public interface Evidence {
  /** A count of nulls that means all rows, however many they are. */
  long ALL_ROWS = Long.MAX_VALUE;

  ColumnBounds bounds(int column);

  /** How many rows there are; {@link #ALL_ROWS} if that is not known. */
  default long rows() {
    return ALL_ROWS;
  }

  /** False if the column certainly does not hold the value. */
  default boolean mayHold(int column, Object value) {
    return true;
  }

  /** The bounds of a column that has one value in every row. */
  static ColumnBounds constant(@Nullable Object value) {
    if (value == null) {
      return new ColumnBounds(null, null, ALL_ROWS, false, Trust.EXACT);
    }
    return Values.isNaN(value)
        ? new ColumnBounds(null, null, 0, true, Trust.ENCLOSING)
        : new ColumnBounds(value, value, 0, false, Trust.EXACT);
  }
}
