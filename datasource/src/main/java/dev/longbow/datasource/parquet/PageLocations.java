package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's offset index. Both arrays rise, and have one more entry for the chunk's end.
 *
 * @param offsets where each data page's header starts
 * @param firstRows counted from the row group's start
 */
record PageLocations(long[] offsets, long[] firstRows) {

  /** Null if the chunk has no index, or one that does not fit it. */
  static @Nullable PageLocations read(ByteSource source, ColumnChunk chunk, long rows)
      throws IOException {
    Range range = chunk.offsetIndex();
    if (range == null) {
      return null;
    }
    List<PageLocation> pages = Thrift.read(new OffsetIndex(), source, range).page_locations;
    long[] offsets = new long[pages.size() + 1];
    long[] firstRows = new long[pages.size() + 1];
    offsets[pages.size()] = chunk.end();
    firstRows[pages.size()] = rows;
    for (int page = pages.size() - 1; page >= 0; page--) {
      offsets[page] = pages.get(page).offset;
      firstRows[page] = pages.get(page).first_row_index;
      if (offsets[page] >= offsets[page + 1] || firstRows[page] >= firstRows[page + 1]) {
        return null;
      }
    }
    return firstRows[0] == 0 && offsets[0] >= chunk.range().offset()
        ? new PageLocations(offsets, firstRows)
        : null;
  }

  int count() {
    return offsets.length - 1;
  }

  /** The first page, or the chunk's end, after a position within the chunk. */
  long offsetAfter(long position) {
    int found = Arrays.binarySearch(offsets, position);
    return offsets[Math.min(count(), found >= 0 ? found + 1 : -found - 1)];
  }

  int pageOf(long row) {
    int found = Arrays.binarySearch(firstRows, row);
    return found >= 0 ? found : -found - 2;
  }
}
