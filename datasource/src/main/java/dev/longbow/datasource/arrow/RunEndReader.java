package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.CorruptFileException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Run-end encoded arrays: the row at which each run ends, and one value for each run. */
final class RunEndReader extends ColumnReader {
  private final ColumnReader ends;
  private final ColumnReader values;

  RunEndReader(Spec spec) {
    super(spec);
    ArrowField endField = field.children().get(0);
    ends = adopt(input.reader(endField, node + 1, endField.requireType()));
    values = adopt(input.reader(field.children().get(1), node + 2, type));
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    Rows runs = runs(rows.first(), rows.end());
    Vector fences = ends.read(runs, temporary.child(0));
    int[] picks = rows.picks();
    int[] runOfRow = temporary.ints(rows.count());
    int run = 0;
    long end = at(fences, 0);
    for (int i = 0; i < rows.count(); i++) {
      while (rows.first() + (picks == null ? i : picks[i]) >= end) {
        if (++run == runs.count() || at(fences, run) <= end) {
          throw disorder();
        }
        end = at(fences, run);
      }
      runOfRow[i] = run;
    }
    return values.read(runs, temporary.child(1)).take(runOfRow, rows.count(), into);
  }

  @Override
  double weighContents(long first, long count) throws IOException {
    if (count > Limits.ARRAY_BYTES) {
      return count;
    }
    Rows runs = runs(first, first + count);
    double once = values.weigh(runs.first(), runs.count());
    // Small values cannot make a batch too large, however they are repeated.
    if (once * count <= SMALL_BYTES || runs.count() == 1) {
      return once * count / runs.count();
    }
    Vector fences = ends.read(runs, temporary.child(0));
    double total = 0;
    long start = first;
    for (int run = 0; run < runs.count(); run++) {
      long end = Math.max(start, Math.min(first + count, at(fences, run)));
      total += (end - start) * values.weigh(runs.first() + run, 1);
      start = end;
    }
    return total;
  }

  private Rows runs(long firstRow, long endRow) throws IOException {
    long first = search(firstRow, 0, ends.length());
    long limit = Math.min(ends.length(), first + endRow - firstRow);
    long last = search(endRow - 1, first, limit);
    if (last == limit) {
      throw disorder();
    }
    return Rows.range(first, (int) (last - first + 1));
  }

  /** The first run in a range that ends after the row. */
  private long search(long row, long from, long until) throws IOException {
    int[] only = {0};
    long low = from;
    long high = until;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (at(ends.read(new Rows(middle, 1, only), temporary.child(0)), 0) > row) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static long at(Vector fences, int run) {
    return fences instanceof IntVector ? fences.getInt(run) : fences.getLong(run);
  }

  private CorruptFileException disorder() {
    return input.damage("run ends are out of order or stop short");
  }
}
