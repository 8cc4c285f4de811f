package dev.longbow.cpu.expr;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.view.Rows;
import org.apache.spark.sql.types.DataType;

/** Makes one vector of the rows of two. */
final class Splicer {
  private final VectorBuilder both;

  Splicer(DataType type) {
    both = new VectorBuilder(type);
  }

  /** The rows of {@code base}, with the given ones replaced by those of {@code patch} in turn. */
  Vector replace(Vector base, int[] rows, Vector patch, Scratch into) {
    int total = base.size();
    int[] places = Rows.range(0, total, into.ints(total));
    scatter(rows, patch.size(), total, places);
    return take(base, patch, places, total, into);
  }

  /** Two vectors, each spread over its own rows; between them they cover all. */
  Vector merge(Vector first, int[] firstRows, Vector second, int[] secondRows, Scratch into) {
    int total = first.size() + second.size();
    int[] places = into.ints(total);
    scatter(firstRows, first.size(), 0, places);
    scatter(secondRows, second.size(), first.size(), places);
    return take(first, second, places, total, into);
  }

  private static void scatter(int[] rows, int count, int from, int[] places) {
    for (int i = 0; i < count; i++) {
      places[rows[i]] = from + i;
    }
  }

  private Vector take(Vector first, Vector second, int[] places, int total, Scratch into) {
    both.clear();
    both.append(first);
    both.append(second);
    return both.build().take(places, total, into.child(0));
  }
}
