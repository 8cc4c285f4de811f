package dev.longbow.datasource.index;

import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.Entry;
import dev.longbow.datasource.io.FileAccess;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sidecars that a listing has met. Each is read when first needed, and then kept. */
public final class StatsIndex {
  /** The sidecar's name. It describes files at any depth below its directory. */
  public static final String FILE_NAME = "_longbow_index";

  private static final Logger LOG = LoggerFactory.getLogger(StatsIndex.class);
  private static final Map<String, SoftReference<Loaded>> CACHE = new ConcurrentHashMap<>();

  private record Loaded(DataFile sidecar, Map<String, IndexedLayout> byPath) {}

  private final FileAccess access;
  private final Map<String, DataFile> byDirectory = new HashMap<>();
  private final Map<DataFile, Loaded> inUse = new ConcurrentHashMap<>();

  public StatsIndex(FileAccess access) {
    this.access = access;
  }

  /** Takes note of a listed file if it is a sidecar. */
  public void offer(Entry entry) {
    DataFile file = entry.file();
    if (!entry.isDirectory() && file.path().endsWith("/" + FILE_NAME)) {
      byDirectory.put(file.path().substring(0, file.path().length() - FILE_NAME.length()), file);
    }
  }

  /** The file's layout, if a sidecar has an entry for it as it now is. */
  public Optional<FileLayout> layoutOf(DataFile file) {
    String path = file.path();
    int slash = byDirectory.isEmpty() ? -1 : path.lastIndexOf('/');
    for (; slash >= 0; slash = path.lastIndexOf('/', slash - 1)) {
      IndexedLayout layout = layoutsIn(path.substring(0, slash + 1)).get(path.substring(slash + 1));
      if (layout != null && layout.entry().describes(file)) {
        return Optional.of(layout);
      }
    }
    return Optional.empty();
  }

  /** What the sidecar of a directory holds, void entries too. The path ends with a slash. */
  Map<String, IndexedLayout> layoutsIn(String directory) {
    DataFile sidecar = byDirectory.get(directory);
    return sidecar == null ? Map.of() : inUse.computeIfAbsent(sidecar, this::load).byPath();
  }

  private Loaded load(DataFile sidecar) {
    SoftReference<Loaded> cached = CACHE.get(sidecar.path());
    Loaded loaded = cached == null ? null : cached.get();
    if (loaded != null && loaded.sidecar().equals(sidecar)) {
      return loaded;
    }
    try {
      InputStream in = access.fileSystem(sidecar.hadoopPath()).open(sidecar.hadoopPath());
      loaded = new Loaded(sidecar, layouts(IndexFile.read(in)));
      CACHE.put(sidecar.path(), new SoftReference<>(loaded));
      return loaded;
    } catch (IOException | RuntimeException e) {
      // The files' own footers give the same answers.
      LOG.warn("Passing over {}: {}", sidecar.path(), e.getMessage());
      return new Loaded(sidecar, Map.of());
    }
  }

  static Map<String, IndexedLayout> layouts(List<IndexEntry> entries) {
    Map<List<IndexEntry.Column>, List<FileColumn>> schemas = new HashMap<>();
    Map<String, IndexedLayout> byPath = new HashMap<>();
    for (IndexEntry entry : entries) {
      List<FileColumn> columns = schemas.computeIfAbsent(entry.columns(), IndexedLayout::parse);
      byPath.put(entry.path(), new IndexedLayout(entry, columns));
    }
    return byPath;
  }
}
