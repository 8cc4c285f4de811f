package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.schema.FileBinding;
import dev.longbow.datasource.schema.FileBinding.Bound;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a scan's columns in files, once for all files that have the same ones. For one thread. */
final class Binder {
  private final List<ScanColumn> columns;
  private final boolean caseSensitive;
  private final Map<List<FileColumn>, List<@Nullable Bound>> known = new HashMap<>();
  private @Nullable List<FileColumn> lastColumns;
  private List<@Nullable Bound> lastBound = List.of();

  Binder(List<ScanColumn> columns, boolean caseSensitive) {
    this.columns = columns;
    this.caseSensitive = caseSensitive;
  }

  BoundFile bind(DataFile file, FileLayout layout, List<@Nullable Object> constants) {
    List<FileColumn> stored = layout.columns();
    if (!stored.equals(lastColumns)) {
      lastBound = known.computeIfAbsent(stored, key -> find(key, file));
      lastColumns = stored;
    }
    return new BoundFile(file, layout, lastBound, constants);
  }

  private List<@Nullable Bound> find(List<FileColumn> stored, DataFile file) {
    FileBinding binding = new FileBinding(stored, file.path(), caseSensitive);
    List<@Nullable Bound> bound = new ArrayList<>();
    for (ScanColumn column : columns) {
      bound.add(column.source() == ScanColumn.Source.FILE ? binding.bind(column.field()) : null);
    }
    return bound;
  }
}
