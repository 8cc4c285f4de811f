package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a chunk or a page, as stored.
 *
 * @param nullCount negative if unknown
 * @param exact whether the writer cut neither bound short
 */
record StoredBounds(byte @Nullable [] min, byte @Nullable [] max, long nullCount, boolean exact) {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The calendars differ by under this many days where they meet. */
  private static final int CALENDAR_MARGIN_DAYS = 15;

  /** Whether a column's stored bounds follow Spark's order. */
  enum Order {
    /** Even the earliest writers compared these rightly. */
    SIGNED("row group statistics"),
    DECLARED("row group statistics"),
    UNDECLARED("none: the writer does not say in which order it compared the values"),
    INT96("none: INT96 timestamps have no defined order"),
    COLLATED("none: the stored bounds ignore the collation"),
    FAULTY("none: this writer's statistics of such columns can be wrong");

    final String explanation;

    Order(String explanation) {
      this.explanation = explanation;
    }

    static Order of(Leaf leaf, boolean declared, Origin origin) {
      boolean bytes =
          leaf.physical() == Type.BYTE_ARRAY || leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY;
      if (bytes && origin.hasFaultyByteStatistics()) {
        return FAULTY;
      }
      if (!Storage.isKey(leaf.type())) {
        return COLLATED;
      }
      return switch (leaf.conversion()) {
        case INT96 -> INT96;
        case UINT32, UINT64, FLOAT16, FLOAT, DOUBLE, DECIMAL, BYTES ->
            declared ? DECLARED : UNDECLARED;
        default -> SIGNED;
      };
    }

    boolean isUsable() {
      return this == SIGNED || this == DECLARED;
    }
  }

  static StoredBounds of(@Nullable Statistics statistics, Order order) {
    if (statistics == null || order == Order.FAULTY) {
      return new StoredBounds(null, null, -1, false);
    }
    long nulls = statistics.isSetNull_count() ? statistics.null_count : -1;
    if (order.isUsable() && statistics.isSetMin_value() && statistics.isSetMax_value()) {
      boolean flagged =
          statistics.isSetIs_min_value_exact() || statistics.isSetIs_max_value_exact();
      boolean exact =
          flagged
              ? statistics.is_min_value_exact && statistics.is_max_value_exact
              : order == Order.SIGNED;
      return new StoredBounds(statistics.getMin_value(), statistics.getMax_value(), nulls, exact);
    }
    return order == Order.SIGNED
        ? new StoredBounds(statistics.getMin(), statistics.getMax(), nulls, true)
        : new StoredBounds(null, null, nulls, false);
  }

  boolean hasValues() {
    return min != null && max != null;
  }

  int meanLength() {
    return min == null || max == null ? 0 : (min.length + max.length) / 2;
  }

  /** What they prove of {@code rows} rows of a top-level column. */
  ColumnBounds decode(Leaf leaf, long rows) {
    long nulls = leaf.maxDefinition() == 0 ? 0 : nullCount > rows ? -1 : nullCount;
    Vector both = decodeValues(leaf);
    if (both == null || !isOrdered(both) || isBeforeGregorian(both, leaf)) {
      return new ColumnBounds(null, null, nulls, leaf.isFloating(), Trust.ENCLOSING);
    }
    // Writers leave NaN out of the bounds, and widen a zero bound to either sign.
    boolean floating = leaf.isFloating();
    Trust trust = exact && !floating ? Trust.EXACT : Trust.ENCLOSING;
    return new ColumnBounds(both.value(0), both.value(1), nulls, floating, trust);
  }

  private @Nullable Vector decodeValues(Leaf leaf) {
    if (min == null || max == null || leaf.type() instanceof NullType) {
      return null;
    }
    Values values = new Values(leaf.type());
    for (byte[] bound : List.of(min, max)) {
      if (leaf.conversion() != Conversion.BYTES
          && leaf.width() > 0
          && bound.length != leaf.width()) {
        return null;
      }
      try {
        byte[] padded = Arrays.copyOf(bound, bound.length + BytesVector.PADDING);
        leaf.append(padded, 0, bound.length, 1, values);
      } catch (Damage e) {
        return null;
      }
    }
    if (leaf.isFloating()) {
      values.doubles[0] = values.doubles[0] == 0 ? -0.0 : values.doubles[0];
      values.doubles[1] = values.doubles[1] == 0 ? 0.0 : values.doubles[1];
    }
    return values.finish(null, 2);
  }

  private static boolean isOrdered(Vector both) {
    if (both instanceof DoubleVector) {
      return both.getDouble(0) <= both.getDouble(1);
    }
    return RowOrder.compareValues(both, 0, both, 1) <= 0;
  }

  /** Moving between the calendars does not keep every two early values in order. */
  private static boolean isBeforeGregorian(Vector both, Leaf leaf) {
    if (leaf.julianZone() == null) {
      return false;
    }
    return both instanceof IntVector
        ? both.getInt(0) < RebaseDateTime.lastSwitchJulianDay() + CALENDAR_MARGIN_DAYS
        : both.getLong(0)
            < RebaseDateTime.lastSwitchJulianTs() + CALENDAR_MARGIN_DAYS * MICROS_PER_DAY;
  }
}
