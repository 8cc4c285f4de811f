package dev.longbow.datasource.prune;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's order of single Catalyst values of one key type. */
public final class Values {
  private Values() {}

  public static int compare(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      return SQLOrderingUtil.compareDoubles(
          ((Number) left).doubleValue(), ((Number) right).doubleValue());
    }
    if (left instanceof Number number) {
      return Long.compare(number.longValue(), ((Number) right).longValue());
    }
    if (left instanceof UTF8String text) {
      return text.binaryCompare((UTF8String) right);
    }
    if (left instanceof Decimal decimal) {
      return decimal.compare((Decimal) right);
    }
    if (left instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) right);
    }
    return Boolean.compare((Boolean) left, (Boolean) right);
  }

  /** Whether the value equals others that have different bits, as zeros and NaNs do. */
  public static boolean hasManyForms(Object value) {
    return isNaN(value)
        || ((value instanceof Double || value instanceof Float)
            && ((Number) value).doubleValue() == 0);
  }

  static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }
}
