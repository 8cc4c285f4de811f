package dev.longbow.core.vector;

import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One value repeated: a dictionary of one entry, so that work on it is done once. */
public final class Constant {
  private final Vector single;
  private final Scratch scratch = new Scratch();
  private @Nullable Vector last;

  /** The value is Catalyst's. */
  public Constant(DataType type, @Nullable Object value) {
    VectorBuilder builder = new VectorBuilder(type);
    builder.appendValue(value);
    single = builder.build();
  }

  /** The result is valid until the next call. */
  public Vector repeat(int count) {
    if (last == null || last.size() != count) {
      // Nothing writes to this array, so it stays all zeros.
      int[] zeros = scratch.ints(count);
      if (single instanceof ListVector || single instanceof StructVector) {
        last = single.take(zeros, count, scratch.child(0));
      } else {
        boolean[] nulls = null;
        if (single.isNullAt(0)) {
          nulls = scratch.nulls(count);
          Arrays.fill(nulls, 0, count, true);
        }
        last = new DictionaryVector(count, zeros, single, nulls);
      }
    }
    return last;
  }
}
