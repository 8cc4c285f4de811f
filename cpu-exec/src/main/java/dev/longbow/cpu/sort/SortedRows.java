package dev.longbow.cpu.sort;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.StoredChunks;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stable order of some stored rows.
 *
 * <p>Each row is one word: as many key bits as fit, above the row's number. The words are sorted,
 * and each run that ties is given the next key bits and sorted again.
 */
final class SortedRows implements StoredChunks.Order {
  /** The words and the radix sort's second array. */
  static final int BYTES_PER_ROW = 16;

  private static final int MAX_COMPARED_RUN = 6;
  private static final int LENGTH_BITS = 4;

  /** Rows that tie up to {@code used} bits, or bytes of text, into a field. */
  private record Run(int from, int to, int field, int used) {}

  private final List<Vector> columns;
  private final List<SortKey> order;
  private final List<SortField> fields;
  private final long[] words;
  private final int rowBits;
  private final long rowMask;
  private final ShortTies shortTies;
  private final Scratch scratch = new Scratch();
  private final Deque<Run> runs = new ArrayDeque<>();

  SortedRows(List<Vector> columns, List<SortKey> order, int count) {
    this.columns = columns;
    this.order = order;
    fields = SortField.of(columns, order);
    rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
    rowMask = (1L << rowBits) - 1;
    words = new long[count];
    for (int row = 0; row < count; row++) {
      words[row] = row;
    }
    shortTies = new ShortTies(words, rowMask);
    RadixSort radix = new RadixSort(words, rowBits);
    tie(0, count, 0, 0);
    while (!runs.isEmpty()) {
      Run run = runs.pop();
      if (fields.get(run.field) instanceof SortField.Text text) {
        sortByText(run, text, radix);
      } else {
        sortByCodes(run, radix);
      }
    }
  }

  /** Compares two rows, whose columns may be in different places. */
  static int compare(
      List<SortKey> order, List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
    for (int i = 0; i < order.size(); i++) {
      SortKey key = order.get(i);
      int result =
          RowOrder.compare(key, left.get(key.column()), leftRow, right.get(key.column()), rightRow);
      if (result != 0) {
        return result;
      }
    }
    return 0;
  }

  @Override
  public int[] rows(int from, int count, int[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = row(from + i);
    }
    return to;
  }

  int row(int position) {
    return (int) (words[position] & rowMask);
  }

  /** A key column at some positions, if it can be read back from the words; else null. */
  @Nullable Vector unpack(int ordinal, int from, int count, Scratch into) {
    Vector column = columns.get(ordinal);
    boolean integers = column instanceof IntVector || column instanceof LongVector;
    if (words.length <= MAX_COMPARED_RUN
        || column.nulls() != null
        || !(integers || column instanceof DictionaryVector)) {
      return null;
    }
    SortField.Code wanted = null;
    int total = 0;
    int end = 0;
    for (SortField field : fields) {
      if (!(field instanceof SortField.Code code)) {
        return null;
      }
      total += code.bounds().bits();
      if (order.get(code.key()).column() == ordinal) {
        wanted = code;
        end = total;
      }
    }
    if (wanted == null || total + rowBits >= Long.SIZE) {
      return null;
    }
    int shift = rowBits + total - end;
    long mask = (1L << wanted.bounds().bits()) - 1;
    long[] codes = into.longs(count);
    for (int i = 0; i < count; i++) {
      codes[i] = words[from + i] >>> shift & mask;
    }
    return wanted.decode(column, codes, count, into);
  }

  private void tie(int from, int to, int field, int used) {
    if (to - from < 2 || field == fields.size()) {
      return;
    }
    if (to - from > MAX_COMPARED_RUN) {
      runs.push(new Run(from, to, field, used));
      return;
    }
    List<SortKey> rest = order.subList(fields.get(field).key(), order.size());
    for (int i = from + 1; i < to; i++) {
      int row = row(i);
      int at = i;
      for (; at > from && compare(rest, columns, row(at - 1), columns, row) > 0; at--) {
        words[at] = words[at - 1];
      }
      words[at] = row;
    }
  }

  private int endOfTie(int from, int to) {
    int end = from + 1;
    while (end < to && (words[end] ^ words[from]) <= rowMask) {
      end++;
    }
    return end;
  }

  private void sortByCodes(Run run, RadixSort radix) {
    int field = run.field;
    int used = run.used;
    for (int from = run.from; from < run.to; from += Rows.PER_CHUNK) {
      int count = Math.min(Rows.PER_CHUNK, run.to - from);
      int[] rows = rows(from, count, scratch.ints(count));
      long[] packed = scratch.longs(count);
      Arrays.fill(packed, 0, count, 0);
      field = run.field;
      used = run.used;
      int free = Long.SIZE - 1 - rowBits;
      while (free > 0
          && field < fields.size()
          && fields.get(field) instanceof SortField.Code code) {
        int left = code.bounds().bits() - used;
        int taken = Math.min(free, left);
        shiftIn(code.read(rows, count, scratch.child(0)), left - taken, taken, count, packed);
        free -= taken;
        field += taken == left ? 1 : 0;
        used = taken == left ? 0 : used + taken;
      }
      for (int i = 0; i < count; i++) {
        words[from + i] = packed[i] << rowBits | rows[i];
      }
    }
    radix.sort(run.from, run.to);
    if (field < fields.size()) {
      settleTies(new Run(run.from, run.to, field, used));
    }
  }

  /** Short ties are gathered and settled many at a time, so that their cache misses overlap. */
  private void settleTies(Run sorted) {
    List<SortField> rest = fields.subList(sorted.field, fields.size());
    boolean coded = rest.stream().allMatch(SortField.Code.class::isInstance);
    for (int from = sorted.from; from < sorted.to; ) {
      int end = endOfTie(from, sorted.to);
      if (coded && end - from > 1 && end - from <= ShortTies.MAX_ROWS) {
        shortTies.add(from, end, rest);
      } else {
        tie(from, end, sorted.field, sorted.used);
      }
      from = end;
    }
    shortTies.settle(rest);
  }

  private static void shiftIn(long[] codes, int skipped, int bits, int count, long[] packed) {
    long mask = (1L << bits) - 1;
    for (int i = 0; i < count; i++) {
      packed[i] = packed[i] << bits | (codes[i] >>> skipped & mask);
    }
  }

  /**
   * Sorts by the next bytes and then by how many there are, one more meaning that others follow.
   */
  private void sortByText(Run run, SortField.Text text, RadixSort radix) {
    BytesVector strings = text.strings();
    if (strings.isNullAt(row(run.from))) {
      tie(run.from, run.to, run.field + 1, 0);
      return;
    }
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    int skipped = run.used + commonBytes(run, strings);
    int bytes = (Long.SIZE - 1 - rowBits - LENGTH_BITS) / 8;
    long flip = text.ascending() ? 0 : (1L << (8 * bytes + LENGTH_BITS)) - 1;
    for (int i = run.from; i < run.to; i++) {
      int row = row(i);
      int start = offsets[row] + skipped;
      int length = offsets[row + 1] - start;
      long head = Bytes.prefix(data, start, length) >>> (Long.SIZE - 8 * bytes);
      words[i] = ((head << LENGTH_BITS | Math.min(length, bytes + 1)) ^ flip) << rowBits | row;
    }
    radix.sort(run.from, run.to);
    for (int from = run.from; from < run.to; ) {
      int end = endOfTie(from, run.to);
      if (((words[from] >>> rowBits ^ flip) & ((1 << LENGTH_BITS) - 1)) > bytes) {
        tie(from, end, run.field, skipped + bytes);
      } else {
        tie(from, end, run.field + 1, 0);
      }
      from = end;
    }
  }

  /** How many more bytes all strings of the run share, looking only as far as they have so far. */
  private int commonBytes(Run run, BytesVector strings) {
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    int first = offsets[row(run.from)] + run.used;
    int common = Math.min(offsets[row(run.from) + 1] - first, Math.max(256, run.used));
    for (int i = run.from + 1; i < run.to && common > 0; i++) {
      int start = offsets[row(i)] + run.used;
      int length = Math.min(common, offsets[row(i) + 1] - start);
      int differs = Arrays.mismatch(data, first, first + length, data, start, start + length);
      common = differs < 0 ? length : differs;
    }
    return common;
  }
}
