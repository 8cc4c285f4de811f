package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A top-level primitive column. It holds the pages under the current batch, and loads only those in
 * which a row is wanted.
 */
final class FlatColumn implements ColumnReader {
  private final LeafPages pages;
  private final Deque<Page> held = new ArrayDeque<>();
  private final Scratch whole = new Scratch();
  private final Scratch levels = new Scratch();
  private final Scratch picked = new Scratch();

  FlatColumn(LeafPages pages) {
    this.pages = pages;
  }

  @Override
  public List<LeafPages> leaves() {
    return List.of(pages);
  }

  boolean mayHaveNulls(RowGroup group) {
    Leaf leaf = pages.leaf();
    return leaf.maxDefinition() > 0 && group.chunk(leaf).bounds().nullCount() != 0;
  }

  @Override
  public void restart() {
    releaseBefore(Long.MAX_VALUE);
  }

  @Override
  public Vector read(long firstRow, int rows) throws IOException {
    return read(firstRow, rows, null, rows, whole);
  }

  /**
   * Some rows of a batch, any number of times.
   *
   * @param wanted counted from {@code firstRow} and never decreasing; null for all
   */
  Vector read(long firstRow, int rows, int @Nullable [] wanted, int count, Scratch into)
      throws IOException {
    Values out = new Values(pages.leaf().type(), into, count);
    if (count == 0) {
      return out.finish(null, 0);
    }
    hold(firstRow, firstRow + (wanted == null ? rows : wanted[count - 1] + 1));
    boolean[] nulls = null;
    int done = 0;
    for (Page page : held) {
      int from = (int) Math.max(0, page.firstRow() - firstRow);
      int to = (int) Math.min(rows, page.endRow() - firstRow);
      int end = wanted == null ? to : firstAtOrAfter(wanted, done, count, to);
      if (end == done) {
        continue;
      }
      page.load();
      int slot = (int) (firstRow + from - page.firstRow());
      int[] picks = wanted == null ? null : shifted(wanted, done, end, from);
      Selection chosen = new Selection(slot, to - from, picks, end - done);
      if (!page.isAllDefined()) {
        if (nulls == null) {
          nulls = into.nulls(count);
          Arrays.fill(nulls, 0, count, false);
        }
        chosen = withoutNulls(page, chosen, nulls, done);
      }
      page.read(chosen, out);
      done = end;
    }
    return out.finish(out.size() == count ? null : nulls, count);
  }

  private void hold(long firstRow, long endRow) throws IOException {
    releaseBefore(firstRow);
    if (held.isEmpty()) {
      pages.jumpTo(firstRow);
    }
    while (held.isEmpty() || held.getLast().endRow() < endRow) {
      held.add(pages.next());
      releaseBefore(firstRow);
    }
    Damage.unless(held.getFirst().firstRow() <= firstRow, "its offset index is wrong");
  }

  private void releaseBefore(long row) {
    while (!held.isEmpty() && held.getFirst().endRow() <= row) {
      pages.release(held.removeFirst());
    }
  }

  private static int firstAtOrAfter(int[] rows, int from, int to, int row) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rows[middle] < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int[] shifted(int[] rows, int from, int to, int shift) {
    if (from == 0 && shift == 0) {
      return rows;
    }
    int[] picks = picked.ints(to - from);
    for (int i = from; i < to; i++) {
      picks[i - from] = rows[i] - shift;
    }
    return picks;
  }

  /** Marks the chosen slots that are null, and returns the values of the others. */
  private Selection withoutNulls(Page page, Selection slots, boolean[] nulls, int at) {
    int span = slots.span();
    int firstValue = page.valuesBefore(slots.first());
    int[] ranks = levels.ints(span + 1);
    page.definition.read(slots.first(), span, ranks, 1);
    int[] picks = slots.picks();
    int values = 0;
    if (picks == null) {
      for (int i = 0; i < span; i++) {
        int defined = ranks[i + 1];
        nulls[at + i] = defined == 0;
        values += defined;
      }
      return Selection.all(firstValue, values);
    }
    ranks[0] = 0;
    for (int i = 1; i <= span; i++) {
      values += ranks[i];
      ranks[i] = values;
    }
    int[] valuePicks = picked.child(0).ints(slots.count());
    int count = 0;
    for (int i = 0; i < slots.count(); i++) {
      int defined = ranks[picks[i] + 1] - ranks[picks[i]];
      nulls[at + i] = defined == 0;
      valuePicks[count] = ranks[picks[i]];
      count += defined;
    }
    return new Selection(firstValue, values, valuePicks, count);
  }
}
