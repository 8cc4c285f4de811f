package dev.longbow.cpu.sort;

import dev.longbow.core.vector.Scratch;
import java.util.List;

/** Collects short runs of a sort's words that tie so far, and orders each by further codes. */
final class ShortTies {
  static final int MAX_ROWS = 24;

  private static final int ROWS_AT_ONCE = 1024;

  private final long[] words;
  private final long rowMask;
  private final Scratch scratch = new Scratch();

  /** For each collected row: its number, its place among the words, and where its run starts. */
  private final int[] rows;

  private final int[] places;
  private final int[] runStarts;
  private int count;

  ShortTies(long[] words, long rowMask) {
    this.words = words;
    this.rowMask = rowMask;
    rows = new int[Math.min(words.length, ROWS_AT_ONCE)];
    places = new int[rows.length];
    runStarts = new int[rows.length];
  }

  /** All runs up to the next {@link #settle} have the same fields, each a code. */
  void add(int from, int to, List<SortField> fields) {
    if (count + to - from > rows.length) {
      settle(fields);
    }
    int start = count;
    for (int place = from; place < to; place++) {
      rows[count] = (int) (words[place] & rowMask);
      places[count] = place;
      runStarts[count++] = start;
    }
  }

  void settle(List<SortField> fields) {
    if (count == 0) {
      return;
    }
    long[][] codes = new long[fields.size()][];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = ((SortField.Code) fields.get(i)).read(rows, count, scratch.child(i));
    }
    int[] order = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      int at = i;
      for (; at > runStarts[i] && follows(codes, order[at - 1], i); at--) {
        order[at] = order[at - 1];
      }
      order[at] = i;
    }
    for (int i = 0; i < count; i++) {
      words[places[i]] = rows[order[i]];
    }
    count = 0;
  }

  private static boolean follows(long[][] codes, int left, int right) {
    for (long[] field : codes) {
      if (field[left] != field[right]) {
        return Long.compareUnsigned(field[left], field[right]) > 0;
      }
    }
    return false;
  }
}
