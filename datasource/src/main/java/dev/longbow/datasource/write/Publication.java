package dev.longbow.datasource.write;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Swaps files of a table by renaming. Old files are moved aside before new ones come in, so that no
 * row is ever there twice, and are deleted last, so that any failure can be undone.
 */
final class Publication {
  private static final Logger LOG = LoggerFactory.getLogger(Publication.class);
  private static final int THREADS = 16;
  private static final List<Object> LOCKS = Stream.generate(Object::new).limit(64).toList();

  private final FileSystem system;
  private final Path root;
  private final Path aside;
  private final Set<String> takenOut = ConcurrentHashMap.newKeySet();
  private final Set<String> broughtIn = ConcurrentHashMap.newKeySet();

  Publication(FileSystem system, Path root, String id) {
    this.system = system;
    this.root = root;
    this.aside = new Path(root, "_longbow_replaced-" + id);
  }

  /** Held while a table's files are swapped, so that one driver's writes take turns. */
  static Object lock(Path root) {
    return LOCKS.get(Math.floorMod(root.hashCode(), LOCKS.size()));
  }

  /** Both arguments name files by their paths below the table's directory. */
  void swap(List<String> replaced, Map<String, Path> added) throws IOException {
    checkLocalPaths(replaced, added.keySet());
    Set<String> leaving = Set.copyOf(replaced);
    forEach(added.keySet().stream().filter(p -> !leaving.contains(p)).toList(), this::checkFree);
    try {
      forEach(replaced, this::takeOut);
      forEach(added.keySet(), path -> bringIn(Objects.requireNonNull(added.get(path)), path));
    } catch (IOException failure) {
      undo(failure);
      throw failure;
    }
    try {
      system.delete(aside, true);
      deleteEmptyDirectories(replaced);
    } catch (IOException e) {
      LOG.warn("The write is committed, but {} could not be cleared away", aside, e);
    }
  }

  private void checkLocalPaths(List<String> replaced, Set<String> added) throws IOException {
    if (system instanceof LocalFileSystem local) {
      java.nio.file.Path real = local.pathToFile(root).toPath().toRealPath();
      for (String path : added) {
        // Throws where the JVM's locale cannot spell the name; java.io would write question marks.
        Objects.requireNonNull(real.resolve(path));
      }
      for (String path : replaced) {
        if (!real.resolve(path).resolve("..").normalize().toRealPath().startsWith(real)) {
          throw new IOException(
              "Cannot replace " + below(root, path) + ": a link leads it out of the table");
        }
      }
    }
  }

  private void checkFree(String path) throws IOException {
    if (system.exists(below(root, path))) {
      throw new FileAlreadyExistsException(
          below(root, path)
              + " exists already. Put a * in the pattern to append beside it, or overwrite it");
    }
  }

  private void takeOut(String path) throws IOException {
    takenOut.add(path);
    move(below(root, path), below(aside, path));
  }

  private void bringIn(Path staged, String path) throws IOException {
    checkFree(path); // A local rename would replace the file without a word.
    broughtIn.add(path); // An object store may fail after it has made the copy.
    try {
      move(staged, below(root, path));
    } catch (FileAlreadyExistsException anotherWritersFile) {
      broughtIn.remove(path);
      throw anotherWritersFile;
    }
  }

  private void move(Path from, Path to) throws IOException {
    system.mkdirs(to.getParent());
    if (!system.rename(from, to)) {
      String message = "Could not rename " + from + " to " + to;
      throw system.exists(to) ? new FileAlreadyExistsException(message) : new IOException(message);
    }
  }

  private void undo(IOException failure) throws IOException {
    try {
      forEach(broughtIn, this::remove);
      forEach(takenOut, this::putBack);
      system.delete(aside, true);
      deleteEmptyDirectories(broughtIn);
    } catch (IOException second) {
      failure.addSuppressed(second);
      throw new IOException(
          "The write to %s failed and could not be undone. Any old files that it lacks are in %s"
              .formatted(root, aside),
          failure);
    }
  }

  private void remove(String path) throws IOException {
    Path file = below(root, path);
    if (!system.delete(file, false) && system.exists(file)) {
      throw new IOException("Could not delete " + file);
    }
  }

  private void putBack(String path) throws IOException {
    if (system.exists(below(aside, path)) && !system.exists(below(root, path))) {
      move(below(aside, path), below(root, path));
    }
  }

  private void deleteEmptyDirectories(Collection<String> files) throws IOException {
    Set<String> deepestFirst = new TreeSet<>(Comparator.reverseOrder());
    for (String file : files) {
      for (int end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) {
        deepestFirst.add(file.substring(0, end));
      }
    }
    for (String directory : deepestFirst) {
      deleteIfEmpty(system, below(root, directory));
    }
  }

  static void deleteIfEmpty(FileSystem system, Path directory) throws IOException {
    if (system.exists(directory) && !system.listStatusIterator(directory).hasNext()) {
      if (system instanceof LocalFileSystem local) {
        // Hadoop's local delete would take along a file that another writer has just put there.
        Files.delete(local.pathToFile(directory).toPath());
      } else {
        system.delete(directory, false);
      }
    }
  }

  /** Joins without parsing, since Hadoop takes a colon in a relative path for a scheme. */
  private static Path below(Path directory, String path) {
    return directory.isRoot() ? directory.suffix(path) : directory.suffix("/" + path);
  }

  private interface Step {
    void run(String path) throws IOException;
  }

  /** Runs steps side by side. Even an interrupt or a failure waits until none is running. */
  private void forEach(Collection<String> paths, Step step) throws IOException {
    // Local names may differ only in case and yet be one file, which a check in turn finds.
    ExecutorService pool =
        Executors.newFixedThreadPool(system instanceof LocalFileSystem ? 1 : THREADS);
    Deque<Throwable> failures = new ConcurrentLinkedDeque<>();
    try {
      CompletableFuture.allOf(
              paths.stream()
                  .map(
                      path -> CompletableFuture.runAsync(() -> attempt(step, path, failures), pool))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      pool.shutdown();
    }
    Throwable first = failures.peek();
    if (first != null) {
      throw first instanceof IOException checked ? checked : new IOException(first);
    }
  }

  private static void attempt(Step step, String path, Deque<Throwable> failures) {
    try {
      if (failures.isEmpty()) {
        step.run(path);
      }
    } catch (Throwable failure) {
      failures.add(failure);
    }
  }
}
