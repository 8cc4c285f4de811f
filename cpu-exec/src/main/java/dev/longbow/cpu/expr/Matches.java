package dev.longbow.cpu.expr;

import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows, in order, where a boolean is true or null.
 *
 * @param rows not to be written to
 * @param unknown beside each of those rows, whether the boolean is null; absent if it never is
 */
public record Matches(int[] rows, int count, boolean @Nullable [] unknown) {
  static Matches all(int count) {
    return new Matches(Rows.first(count), count, null);
  }

  static Matches of(IntVector booleans, Scratch into) {
    int total = booleans.size();
    int[] values = booleans.values();
    boolean[] nulls = booleans.nulls();
    int[] rows = into.ints(total);
    int count = 0;
    if (nulls == null) {
      for (int row = 0; row < total; row++) {
        rows[count] = row;
        count += values[row] & 1;
      }
    } else {
      for (int row = 0; row < total; row++) {
        rows[count] = row;
        count += (values[row] & 1) | (nulls[row] ? 1 : 0);
      }
    }
    return new Matches(rows, count, Vectors.gather(nulls, rows, count, into));
  }

  /** The rows where the boolean is true. */
  Matches certain(Scratch into) {
    if (unknown == null) {
      return this;
    }
    int[] kept = into.ints(count);
    int found = Rows.where(unknown, false, count, kept);
    return new Matches(Rows.gather(rows, kept, found, kept), found, null);
  }

  /** The matches of the boolean's negation, among {@code total} rows. */
  Matches negated(int total, Scratch into) {
    IntVector booleans = toVector(total, into.child(0));
    int[] values = booleans.values();
    for (int row = 0; row < total; row++) {
      values[row] ^= 1;
    }
    return of(booleans, into);
  }

  IntVector toVector(int total, Scratch into) {
    int[] values = into.ints(total);
    Arrays.fill(values, 0, total, 0);
    for (int i = 0; i < count; i++) {
      values[rows[i]] = 1;
    }
    boolean[] nulls = null;
    if (unknown != null) {
      nulls = into.nulls(total);
      Arrays.fill(nulls, 0, total, false);
      for (int i = 0; i < count; i++) {
        nulls[rows[i]] = unknown[i];
      }
    }
    return new IntVector(DataTypes.BooleanType, total, values, nulls);
  }
}
