package dev.longbow.datasource.listing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.Entry;
import dev.longbow.datasource.io.FileAccess;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/**
 * The files that a Structured Streaming sink has committed. Spark's own reader of this log moves
 * between packages from one release to the next, while the log's form does not change.
 */
final class SinkLog {
  static final String DIRECTORY = "_spark_metadata";
  private static final String COMPACT = ".compact";

  /** By file name, which is unique to a task and survives a move of the directory. */
  private final Map<String, Set<String>> directoriesByName = new HashMap<>();

  SinkLog(FileAccess access, DataFile directory) throws IOException {
    TreeMap<Long, DataFile> batches = new TreeMap<>();
    long lastCompacted = -1;
    for (Entry entry : access.children(directory.path())) {
      String name = entry.file().name();
      if (name.matches("\\d{1,18}(\\.compact)?")) {
        long batch = Long.parseLong(name.replace(COMPACT, ""));
        batches.put(batch, entry.file());
        lastCompacted = name.endsWith(COMPACT) ? Math.max(lastCompacted, batch) : lastCompacted;
      }
    }
    for (DataFile batch : batches.tailMap(lastCompacted).values()) {
      read(access, batch.hadoopPath());
    }
  }

  private void read(FileAccess access, Path batch) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(access.fileSystem(batch).open(batch), StandardCharsets.UTF_8))) {
      if (!"v1".equals(lines.readLine())) {
        throw new IOException("Cannot read " + batch + ": it is not a sink's log of version 1");
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode entry = ReadOptions.JSON.readTree(line);
        if (entry.path("action").asText().equals("add")) {
          Path file = new Path(URI.create(entry.path("path").asText()));
          directoriesByName
              .computeIfAbsent(file.getName(), name -> new HashSet<>())
              .add(file.getParent().toString());
        }
      }
    }
  }

  /** The committed ones among the files; all of them must be there. */
  List<DataFile> select(List<DataFile> files, Tolerance tolerance) throws IOException {
    List<DataFile> committed =
        files.stream().filter(file -> directoriesByName.containsKey(file.name())).toList();
    Map<String, Long> counts =
        committed.stream().collect(Collectors.groupingBy(DataFile::name, Collectors.counting()));
    for (Map.Entry<String, Set<String>> logged : directoriesByName.entrySet()) {
      if (counts.getOrDefault(logged.getKey(), 0L) < logged.getValue().size()) {
        tolerance.excuse(
            new FileNotFoundException(
                "The file " + logged.getKey() + " is in " + DIRECTORY + " but does not exist"));
      }
    }
    return committed;
  }
}
