package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** List views: an offset and a size for each row, in any order and perhaps overlapping. */
final class ListViewReader extends ColumnReader {

  private final ColumnReader elements;
  private final VectorBuilder gathered;

  /** Takes a run of elements and returns its weight, or zero. */
  private interface RunAction {
    double apply(long first, long count) throws IOException;
  }

  ListViewReader(Spec spec) {
    super(spec);
    DataType elementType = Storage.childTypes(type).get(0);
    elements = adopt(input.reader(field.children().get(0), node + 1, elementType));
    gathered = new VectorBuilder(elementType);
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    gathered.clear();
    forEachRun(
        rows,
        nulls,
        (first, size) -> {
          gathered.append(
              elements.read(Rows.range(first, Math.toIntExact(size)), temporary.child(2)));
          return 0;
        });
    long[] sizes = temporary.child(1).longs(count);
    int[] fences = into.ints(count + 1);
    fences[0] = 0;
    for (int i = 0; i < count; i++) {
      fences[i + 1] = fences[i] + (isNull(nulls, i) ? 0 : (int) sizes[i]);
    }
    // The builder is reused by the next call, so the result gets a copy.
    int[] all = temporary.ints(fences[count]);
    Arrays.setAll(all, i -> i);
    return new ListVector(
        type, count, fences, gathered.build().take(all, fences[count], into.child(0)), nulls);
  }

  @Override
  double weighContents(long first, long count) throws IOException {
    double total = 0;
    for (long done = 0; done < count && total <= weightLimit(); done += WEIGHED_AT_ONCE) {
      Rows some = Rows.range(first + done, (int) Math.min(WEIGHED_AT_ONCE, count - done));
      total += forEachRun(some, readNulls(some, temporary), elements::weigh);
    }
    // Overlapping views can stand for exponentially many elements, so counting gives up.
    return total > weightLimit() ? Double.POSITIVE_INFINITY : total;
  }

  /** Joins rows whose elements follow one another, and sums their weights up to the limit. */
  private double forEachRun(Rows rows, boolean @Nullable [] nulls, RunAction action)
      throws IOException {
    long[] starts = buffer(1).integers(rows, field.width(), temporary.child(0));
    long[] sizes = buffer(2).integers(rows, field.width(), temporary.child(1));
    double total = 0;
    long first = 0;
    long end = 0;
    for (int i = 0; i < rows.count() && total <= weightLimit(); i++) {
      if (isNull(nulls, i) || sizes[i] == 0) {
        continue;
      }
      if ((starts[i] | sizes[i]) < 0 || sizes[i] > elements.length() - starts[i]) {
        throw input.damage("a list view points outside its elements");
      }
      if (starts[i] != end) {
        total += action.apply(first, end - first);
        first = starts[i];
      }
      end = starts[i] + sizes[i];
    }
    return total > weightLimit() ? total : total + action.apply(first, end - first);
  }
}
