package dev.longbow.datasource.io;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Lists and opens files: local ones directly, the others through Hadoop. A file that is not there
 * is always a {@link FileNotFoundException}.
 */
public final class FileAccess implements Serializable {
  private static final long THIS_PROCESS = new SplittableRandom().nextLong();
  private static final int REMOTE_THREADS = 32;

  private final HadoopSettings settings;
  private final long listingProcess = THIS_PROCESS;

  /** Filled by the calling thread, which has the user's identity, before any other needs it. */
  private transient @Nullable Map<String, FileSystem> systems;

  public FileAccess(HadoopSettings settings) {
    this.settings = settings;
  }

  /** How many threads pay for one small request on each of so many paths. */
  public static int threadsFor(int requests, boolean local) {
    return local
        ? Math.min(Runtime.getRuntime().availableProcessors(), 1 + requests / 16)
        : REMOTE_THREADS;
  }

  public synchronized FileSystem fileSystem(Path path) throws IOException {
    if (systems == null) {
      systems = new HashMap<>();
    }
    String key = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    FileSystem system = systems.get(key);
    if (system == null) {
      system = path.getFileSystem(settings.configuration());
      systems.put(key, system);
    }
    return system;
  }

  /** Looks up a qualified path. */
  public Entry status(String path) throws IOException {
    if (!isLocal(path)) {
      Path remote = new Path(path);
      return Entry.of(fileSystem(remote).getFileStatus(remote));
    }
    try {
      return Entry.of(local(path));
    } catch (NoSuchFileException e) {
      throw missing(path);
    }
  }

  public Optional<Entry> find(String path) throws IOException {
    try {
      return Optional.of(status(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** What a directory holds, by name. */
  public List<Entry> children(String directory) throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (isLocal(directory)) {
      try (DirectoryStream<java.nio.file.Path> paths = Files.newDirectoryStream(local(directory))) {
        for (java.nio.file.Path path : paths) {
          localChild(path).ifPresent(entries::add);
        }
      } catch (NoSuchFileException e) {
        throw missing(directory);
      }
    } else {
      Path remote = new Path(directory);
      for (FileStatus status : fileSystem(remote).listStatus(remote)) {
        entries.add(Entry.of(status));
      }
    }
    entries.sort(Comparator.comparing(entry -> entry.file().path()));
    return entries;
  }

  /** Empty for a file that went away since its name was read; a dangling link stays, unreadable. */
  private static Optional<Entry> localChild(java.nio.file.Path path) throws IOException {
    try {
      return Optional.of(Entry.of(path));
    } catch (NoSuchFileException e) {
      return Files.isSymbolicLink(path)
          ? Optional.of(new Entry(new DataFile(DataFile.LOCAL_SCHEME + path, 1, 0, ""), false))
          : Optional.empty();
    }
  }

  public List<Entry> glob(Path pattern) throws IOException {
    FileStatus[] found = fileSystem(pattern).globStatus(pattern);
    List<Entry> entries = new ArrayList<>();
    for (FileStatus status : found == null ? new FileStatus[0] : found) {
      String path = status.getPath().toString();
      entries.add(isLocal(path) ? status(path) : Entry.of(status));
    }
    return entries;
  }

  /** An open file, and the state in which this machine found it. */
  public record Opened(DataFile file, OpenFile source) {}

  /** Opens a file, and fails if it is no longer the one that was listed. */
  public Opened open(DataFile listed) throws IOException {
    if (!listed.isLocal()) {
      FileSystem system = fileSystem(listed.hadoopPath());
      FileStatus status = system.getFileStatus(listed.hadoopPath());
      DataFile found = Entry.of(status).file();
      // Stores give times of different precision in a listing and for one object.
      boolean same =
          (listed.version().isEmpty() || found.version().isEmpty())
              ? listed.modified() / 1000 == found.modified() / 1000
              : listed.version().equals(found.version());
      checkSame(same && listed.length() == found.length(), listed);
      return new Opened(listed, new HadoopSource(system, status));
    }
    DataFile found = status(listed.path()).file();
    // Another machine may hold its own copy of a local file.
    checkSame(
        listingProcess == THIS_PROCESS ? found.equals(listed) : found.length() == listed.length(),
        listed);
    try {
      return new Opened(found, LocalSource.open(local(listed.path())));
    } catch (NoSuchFileException e) {
      throw missing(listed.path());
    } catch (AccessDeniedException e) {
      throw new IOException("Cannot read " + listed.path() + ": permission denied", e);
    }
  }

  /** Fails if a file changed after it was opened. Remote streams notice that themselves. */
  public void checkUnchanged(Opened opened) throws IOException {
    DataFile file = opened.file();
    if (file.isLocal()) {
      checkSame(status(file.path()).file().equals(file), file);
    }
  }

  /** The machines that store a byte of a file; none unless it is on HDFS. */
  public List<String> hosts(DataFile file, long offset) throws IOException {
    if (!file.isOnHdfs()) {
      return List.of();
    }
    Path path = file.hadoopPath();
    BlockLocation[] blocks = fileSystem(path).getFileBlockLocations(path, offset, 1);
    return blocks.length == 0 ? List.of() : List.of(blocks[0].getHosts());
  }

  private static void checkSame(boolean same, DataFile file) throws IOException {
    if (!same) {
      throw changed(file);
    }
  }

  public static IOException changed(DataFile file) {
    return new IOException(
        "Cannot read " + file.path() + ": it was changed or replaced during the query");
  }

  private static FileNotFoundException missing(String path) {
    return new FileNotFoundException("Path does not exist: " + path);
  }

  private static boolean isLocal(String path) {
    return path.startsWith(DataFile.LOCAL_SCHEME);
  }

  private static java.nio.file.Path local(String path) {
    return new File(path.substring(DataFile.LOCAL_SCHEME.length())).toPath();
  }
}
