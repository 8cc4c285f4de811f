package dev.longbow.datasource.listing;

import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.DataFile;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The most recently used layouts, within a bound on the heap that they hold. */
final class LayoutCache {
  private static final int ENTRY_BYTES = 256;

  /** What was found in one state of a file. */
  record Known(DataFile file, Optional<FileLayout> layout, long bytes) {}

  private final long capacity;
  private final Map<String, Known> byPath = new LinkedHashMap<>(64, 0.75f, true);
  private long heldBytes;

  LayoutCache(long capacity) {
    this.capacity = capacity;
  }

  synchronized @Nullable Known get(DataFile file) {
    Known known = byPath.get(file.path());
    return known != null && known.file().equals(file) ? known : null;
  }

  synchronized void put(DataFile file, Optional<FileLayout> layout) {
    long bytes =
        ENTRY_BYTES + file.path().length() + layout.map(FileLayout::retainedBytes).orElse(0L);
    Known replaced = byPath.put(file.path(), new Known(file, layout, bytes));
    heldBytes += bytes - (replaced == null ? 0 : replaced.bytes());
    Iterator<Known> oldestFirst = byPath.values().iterator();
    while (heldBytes > capacity) {
      heldBytes -= oldestFirst.next().bytes();
      oldestFirst.remove();
    }
  }
}
