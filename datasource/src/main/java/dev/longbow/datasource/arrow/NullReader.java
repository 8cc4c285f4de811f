package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Arrow's Null type, which has no buffers. */
final class NullReader extends ColumnReader {
  NullReader(Spec spec) {
    super(spec);
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) {
    boolean[] all = into.nulls(rows.count());
    Arrays.fill(all, 0, rows.count(), true);
    return new IntVector(type, rows.count(), into.ints(rows.count()), all);
  }
}
