package dev.longbow.datasource.inspect;

import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.listing.Footers.Described;
import dev.longbow.datasource.prune.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;

/** One column across a table's files: each batch's range, and some of its values to probe with. */
final class ColumnLayout {
  /** One batch's range. */
  private record Range(ColumnBounds bounds, long rows) {
    boolean mayHold(Object value) {
      return bounds.nullCount() != rows
          && (bounds.min() == null || Values.compare(bounds.min(), value) <= 0)
          && (bounds.max() == null || Values.compare(value, bounds.max()) <= 0);
    }

    boolean isOneValue() {
      return bounds.min() != null
          && bounds.max() != null
          && Values.compare(bounds.min(), bounds.max()) == 0;
    }
  }

  private static final int MAX_PROBES = 128;

  private final FileColumn column;
  private final List<Range> ranges = new ArrayList<>();
  private final Map<String, Integer> filesByOrigin = new TreeMap<>();
  private final List<Object> sample = new ArrayList<>();

  ColumnLayout(FileColumn column) {
    this.column = column;
  }

  void add(Described file, int index) {
    FileLayout layout = file.layout();
    String origin = hasOrder() ? layout.boundsOrigin(index) : "no min/max is kept for this type";
    filesByOrigin.merge(origin, 1, Integer::sum);
    for (int block = 0; block < layout.blockCount(); block++) {
      ranges.add(new Range(layout.bounds(block, index), layout.rows(block)));
    }
  }

  void addSample(Vector values) {
    for (int row = 0; row < values.size(); row++) {
      Object value = values.value(row);
      if (value != null && !(value instanceof Number n && Double.isNaN(n.doubleValue()))) {
        sample.add(InternalRow.copyValue(value));
      }
    }
  }

  FileColumn column() {
    return column;
  }

  /** Where the statistics come from or why there are none, with a count of files for each. */
  Map<String, Integer> origins() {
    return filesByOrigin;
  }

  private boolean hasOrder() {
    return column.type() != null && Storage.isKey(column.type());
  }

  boolean hasRanges() {
    return hasOrder()
        && ranges.stream().anyMatch(r -> r.bounds().min() != null || r.bounds().max() != null);
  }

  boolean hasSample() {
    return !sample.isEmpty();
  }

  /** The share of batches that {@code column = value} reads, for a value of a random row. */
  double shareRead() {
    return batchesRead(ranges) / ranges.size();
  }

  /** As a count, and without the batches that hold only the value, which no order would spare. */
  double mixedBatchesRead() {
    return batchesRead(ranges.stream().filter(range -> !range.isOneValue()).toList());
  }

  private double batchesRead(List<Range> among) {
    return quantiles(MAX_PROBES).stream()
        .mapToLong(value -> among.stream().filter(range -> range.mayHold(value)).count())
        .average()
        .orElse(0);
  }

  /** A line for each of a few batches from first to last; values rise from left to right. */
  List<String> plot(int lines, int width) {
    List<Object> axis = quantiles(width);
    return spread(ranges, Math.min(lines, ranges.size())).stream()
        .map(range -> line(range, axis))
        .toList();
  }

  private static String line(Range range, List<Object> axis) {
    char[] cells = new char[axis.size()];
    int below = 0;
    Object min = range.bounds().min();
    for (int i = 0; i < cells.length; i++) {
      cells[i] = range.mayHold(axis.get(i)) ? '#' : '.';
      below += min != null && Values.compare(axis.get(i), min) < 0 ? 1 : 0;
    }
    if (min != null && new String(cells).indexOf('#') < 0) {
      cells[Math.min(below, cells.length - 1)] = '#'; // Narrower than a cell.
    }
    return new String(cells);
  }

  private List<Object> quantiles(int count) {
    sample.sort(Values::compare);
    return spread(sample, count);
  }

  /** The middle item of each of {@code count} equal parts. */
  private static <T> List<T> spread(List<T> items, int count) {
    return IntStream.range(0, items.isEmpty() ? 0 : count)
        .mapToObj(i -> items.get((int) ((i + 0.5) * items.size() / count)))
        .toList();
  }
}
