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
      count = Rows.ofFlags(values, total, rows);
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

  /** The matches of a second boolean as well, which was worked out for just these rows. */
  Matches narrowed(Matches second, Scratch into) {
    int left = second.count;
    boolean[] flags = Vectors.gather(unknown, second.rows, left, into);
    return new Matches(
        Rows.gather(rows, second.rows, left, into.ints(left)),
        left,
        Vectors.either(flags, second.unknown, left, into));
  }

  IntVector toVector(int total, Scratch into) {
    int[] values = Rows.toFlags(rows, count, total, into.ints(total));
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
