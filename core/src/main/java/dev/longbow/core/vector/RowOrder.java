package dev.longbow.core.vector;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/** Spark's order of flat values: NaN above all else, -0.0 equal to 0.0, bytes unsigned. */
public final class RowOrder {
  private RowOrder() {}

  /** Compares two rows on one key; the vectors are the key's column on either side. */
  public static int compare(SortKey key, Vector left, int leftRow, Vector right, int rightRow) {
    boolean leftNull = left.isNullAt(leftRow);
    boolean rightNull = right.isNullAt(rightRow);
    if (leftNull || rightNull) {
      int order = Boolean.compare(leftNull, rightNull);
      return key.nullsFirst() ? -order : order;
    }
    return key.ascending()
        ? compareValues(left, leftRow, right, rightRow)
        : compareValues(right, rightRow, left, leftRow);
  }

  /** Compares two values that are not null. */
  public static int compareValues(Vector left, int leftRow, Vector right, int rightRow) {
    if (left instanceof DictionaryVector encoded) {
      return compareValues(encoded.dictionary(), encoded.ids()[leftRow], right, rightRow);
    }
    if (right instanceof DictionaryVector encoded) {
      return compareValues(left, leftRow, encoded.dictionary(), encoded.ids()[rightRow]);
    }
    if (left instanceof IntVector a) {
      return Integer.compare(a.values()[leftRow], ((IntVector) right).values()[rightRow]);
    }
    if (left instanceof LongVector a) {
      return Long.compare(a.values()[leftRow], ((LongVector) right).values()[rightRow]);
    }
    if (left instanceof BytesVector a) {
      BytesVector b = (BytesVector) right;
      return Arrays.compareUnsigned(
          a.data(),
          a.offsets()[leftRow],
          a.offsets()[leftRow + 1],
          b.data(),
          b.offsets()[rightRow],
          b.offsets()[rightRow + 1]);
    }
    if (left instanceof Int128Vector a) {
      Int128Vector b = (Int128Vector) right;
      int order = Long.compare(a.high()[leftRow], b.high()[rightRow]);
      return order != 0 ? order : Long.compareUnsigned(a.low()[leftRow], b.low()[rightRow]);
    }
    return SQLOrderingUtil.compareDoubles(left.getDouble(leftRow), right.getDouble(rightRow));
  }
}
