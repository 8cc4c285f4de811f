package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.ByteSource.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The rows of a row group that are worth reading.
 *
 * @param spans rising, and not empty
 * @param locations by leaf index, where only some pages are needed
 */
record GroupPlan(RowGroup group, List<Span> spans, Map<Integer, PageLocations> locations) {
  /** Rows from {@code first} up to {@code end}, counted from the row group's start. */
  record Span(long first, long end) {}

  /** The bytes that reading a leaf will take. */
  List<Range> ranges(Leaf leaf) {
    Range whole = group.chunk(leaf).range();
    PageLocations pages = locations.get(leaf.index());
    if (pages == null) {
      return List.of(whole);
    }
    List<Range> ranges = new ArrayList<>();
    // The dictionary lies before the first data page.
    long start = whole.offset();
    long end = pages.offsets()[0];
    for (Span span : spans) {
      long next = pages.offsets()[pages.pageOf(span.first)];
      if (next > end) {
        ranges.add(new Range(start, end - start));
        start = next;
      }
      end = pages.offsets()[pages.pageOf(span.end - 1) + 1];
    }
    ranges.add(new Range(start, end - start));
    ranges.removeIf(range -> range.length() == 0);
    return ranges;
  }
}
