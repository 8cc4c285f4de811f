package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.ByteSource.Range;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ReadRequest.Pruner;
import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.parquet.GroupPlan.Span;
import dev.longbow.datasource.prune.Evidence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnIndex;
import org.jspecify.annotations.Nullable;

/** Narrows a slice by dictionary, Bloom filter and page index. The pruner makes every decision. */
final class GroupPlanner {
  private final ParquetLayout layout;
  private final PageFile file;
  private final Pruner pruner;
  private final List<Leaf> leaves;

  /** A filter column's pages, with what is known of each. */
  private record PageBounds(PageLocations pages, List<ColumnBounds> bounds) {}

  GroupPlanner(ParquetLayout layout, PageFile file, Pruner pruner, List<Leaf> leaves) {
    this.layout = layout;
    this.file = file;
    this.pruner = pruner;
    this.leaves = leaves;
  }

  /** Null if no row of the slice can pass. */
  @Nullable GroupPlan plan(Slice slice) throws IOException {
    RowGroup group = layout.group(slice.block());
    if (slice.rows() == 0 || !mayHoldValues(group)) {
      return null;
    }
    Map<Integer, PageLocations> locations = new HashMap<>();
    List<Span> spans = matchingSpans(slice, readPageBounds(group, locations));
    if (spans.isEmpty()) {
      return null;
    }
    if (!spans.equals(List.of(new Span(0, group.rows())))) {
      prefetch(leaves.stream().map(leaf -> group.chunk(leaf).offsetIndex()));
      for (Leaf leaf : leaves) {
        locate(group, leaf, locations);
      }
    }
    return new GroupPlan(group, spans, locations);
  }

  private boolean mayHoldValues(RowGroup group) {
    for (int column : pruner.columns()) {
      Leaf leaf = layout.flatLeaf(column);
      ValueTests tests = leaf == null ? null : new ValueTests(leaf, group.chunk(leaf), file);
      if (tests != null && tests.canTell() && !pruner.mayMatch(column, tests)) {
        return false;
      }
    }
    return true;
  }

  private void prefetch(Stream<@Nullable Range> ranges) {
    if (!file.source.isLocal()) {
      file.source.prefetch(ranges.flatMap(Stream::ofNullable).toList());
    }
  }

  private @Nullable PageLocations locate(
      RowGroup group, Leaf leaf, Map<Integer, PageLocations> known) throws IOException {
    PageLocations pages = known.get(leaf.index());
    if (pages == null) {
      pages = PageLocations.read(file.source, group.chunk(leaf), group.rows());
      if (pages != null) {
        known.put(leaf.index(), pages);
      }
    }
    return pages;
  }

  private Map<Integer, PageBounds> readPageBounds(
      RowGroup group, Map<Integer, PageLocations> locations) throws IOException {
    Map<Integer, PageBounds> byColumn = new HashMap<>();
    for (int column : pruner.columns()) {
      Leaf leaf = layout.flatLeaf(column);
      Range range = leaf == null ? null : group.chunk(leaf).columnIndex();
      if (leaf == null || range == null) {
        continue;
      }
      prefetch(Stream.of(range, group.chunk(leaf).offsetIndex()));
      PageLocations pages = locate(group, leaf, locations);
      if (pages != null && pages.count() > 1) {
        ColumnIndex index = Thrift.read(new ColumnIndex(), file.source, range);
        byColumn.put(column, new PageBounds(pages, decode(index, pages, leaf)));
      }
    }
    return byColumn;
  }

  private List<ColumnBounds> decode(ColumnIndex index, PageLocations pages, Leaf leaf) {
    int count = pages.count();
    Damage.unless(
        index.getNull_pagesSize() == count
            && index.getMin_valuesSize() == count
            && index.getMax_valuesSize() == count,
        "its page indexes differ in their number of pages");
    List<ColumnBounds> bounds = new ArrayList<>(count);
    for (int page = 0; page < count; page++) {
      long nulls = index.getNull_countsSize() == count ? index.null_counts.get(page) : -1;
      StoredBounds stored =
          index.null_pages.get(page) || !layout.hasUsableOrder(leaf)
              ? new StoredBounds(null, null, nulls, false)
              : new StoredBounds(
                  bytes(index.min_values.get(page)),
                  bytes(index.max_values.get(page)),
                  nulls,
                  false);
      long rows = pages.firstRows()[page + 1] - pages.firstRows()[page];
      bounds.add(nulls == rows ? Evidence.constant(null) : stored.decode(leaf, rows));
    }
    return bounds;
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  /** Tests each run of rows in which no filter column starts a page. */
  private List<Span> matchingSpans(Slice slice, Map<Integer, PageBounds> indexed) {
    Map<Integer, ColumnBounds> current = new HashMap<>();
    IntFunction<ColumnBounds> bounds =
        column -> current.computeIfAbsent(column, c -> layout.bounds(slice.block(), c));
    List<Span> spans = new ArrayList<>();
    long sliceEnd = slice.firstRow() + slice.rows();
    for (long row = slice.firstRow(), end; row < sliceEnd; row = end) {
      end = sliceEnd;
      for (Map.Entry<Integer, PageBounds> column : indexed.entrySet()) {
        PageLocations pages = column.getValue().pages;
        int page = pages.pageOf(row);
        current.put(column.getKey(), column.getValue().bounds.get(page));
        end = Math.min(end, pages.firstRows()[page + 1]);
      }
      if (pruner.mayMatch(bounds)) {
        boolean adjoins = !spans.isEmpty() && spans.get(spans.size() - 1).end() == row;
        spans.add(new Span(adjoins ? spans.remove(spans.size() - 1).first() : row, end));
      }
    }
    return spans;
  }
}
