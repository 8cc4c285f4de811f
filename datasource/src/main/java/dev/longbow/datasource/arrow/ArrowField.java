package dev.longbow.datasource.arrow;

import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A field of an Arrow schema, reduced to what reading needs.
 *
 * @param width the bytes of one value or offset; for a fixed-size list, its elements
 * @param scale of a decimal, as stored
 * @param type null if Spark has none
 * @param children for a dictionary, its index and then its values
 */
record ArrowField(
    String name,
    Kind kind,
    int width,
    Unit unit,
    int scale,
    long dictionaryId,
    @Nullable DataType type,
    String storedType,
    List<ArrowField> children) {

  /** Arrow's physical layouts. */
  enum Kind {
    NULL(0),
    BOOL(2),
    SIGNED(2),
    UNSIGNED(2),
    FLOAT(2),
    DECIMAL(2),
    DAY_MILLIS(2),
    FIXED_BYTES(2),
    BYTES(3),
    VIEW(2),
    LIST(2),
    LIST_VIEW(3),
    FIXED_LIST(1),
    STRUCT(1),
    RUN_END(0),
    DICTIONARY(2),
    SPARSE_UNION(1),
    DENSE_UNION(2);

    /** Buffers in a batch, without a view's data buffers. */
    final int buffers;

    Kind(int buffers) {
      this.buffers = buffers;
    }

    boolean isUnion() {
      return this == SPARSE_UNION || this == DENSE_UNION;
    }
  }

  /** How a stored integer becomes Spark's microseconds or days. */
  enum Unit {
    SAME(1, 1),
    SECONDS(1_000_000, 1),
    MILLIS(1000, 1),
    NANOS(1, 1000),
    DATE_MILLIS(1, 86_400_000);

    final long multiplier;
    final long divisor;

    Unit(long multiplier, long divisor) {
      this.multiplier = multiplier;
      this.divisor = divisor;
    }

    /** Rounds down; throws {@link ArithmeticException} on overflow. */
    long convert(long stored) {
      return Math.floorDiv(Math.multiplyExact(stored, multiplier), divisor);
    }
  }

  /** The children that have nodes in the same batch; a dictionary's values come separately. */
  List<ArrowField> inlineChildren() {
    return kind == Kind.DICTIONARY ? List.of() : children;
  }

  /** The number of each field's first node, counted depth first, and then the count of all. */
  static int[] firstNodes(List<ArrowField> fields) {
    int[] first = new int[fields.size() + 1];
    for (int i = 0; i < fields.size(); i++) {
      List<ArrowField> inner = fields.get(i).inlineChildren();
      first[i + 1] = first[i] + 1 + firstNodes(inner)[inner.size()];
    }
    return first;
  }

  DataType requireType() {
    return Objects.requireNonNull(type, storedType);
  }
}
