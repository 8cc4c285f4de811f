package dev.longbow.cpu.join;

import dev.longbow.cpu.view.Rows;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The build rows of each key number, in the order in which they were added. */
final class RowLists {
  /** Where each key's rows start; absent if each key has one. */
  private final int @Nullable [] starts;

  /** The rows, key by key; absent if they were added in that order. */
  private final int @Nullable [] rows;

  private final boolean unique;

  /** Rows whose number is negative have a null key, and are in no list. */
  RowLists(int[] numbers, int keys) {
    int listed = 0;
    boolean inOrder = true;
    int previous = 0;
    for (int number : numbers) {
      listed += ~number >>> 31;
      inOrder &= number >= previous;
      previous = number;
    }
    int[] ends = listed == keys && listed == numbers.length ? null : ends(numbers, keys);
    unique = ends == null || IntStream.range(0, keys).allMatch(key -> size(ends, key) <= 1);
    rows = inOrder ? null : place(numbers, listed, ends == null ? null : ends.clone());
    starts = ends;
  }

  private static int size(int[] starts, int key) {
    return starts[key + 1] - starts[key];
  }

  private static int[] ends(int[] numbers, int keys) {
    int[] ends = new int[keys + 1];
    for (int number : numbers) {
      ends[number + 1]++;
    }
    ends[0] = 0;
    for (int key = 0; key < keys; key++) {
      ends[key + 1] += ends[key];
    }
    return ends;
  }

  private static int[] place(int[] numbers, int listed, int @Nullable [] next) {
    int[] rows = new int[listed];
    for (int row = 0; row < numbers.length; row++) {
      int number = numbers[row];
      if (number >= 0) {
        rows[next == null ? number : next[number]++] = row;
      }
    }
    return rows;
  }

  /** Whether no key has more than one row. */
  boolean areUnique() {
    return unique;
  }

  long sizeInBytes() {
    return 4L * (starts == null ? 0 : starts.length) + 4L * (rows == null ? 0 : rows.length);
  }

  /** Where a key's rows start, which is where those of the key before end. */
  int start(int number) {
    return starts == null ? number : starts[number];
  }

  int row(int position) {
    return rows == null ? position : rows[position];
  }

  /** Replaces key numbers by the first row of each. */
  int[] toFirstRows(int[] numbers, int count) {
    if (starts != null) {
      Rows.gather(starts, numbers, count, numbers);
    }
    return toRows(numbers, count);
  }

  /** Replaces positions by the rows at them. */
  int[] toRows(int[] positions, int count) {
    return rows == null ? positions : Rows.gather(rows, positions, count, positions);
  }
}
