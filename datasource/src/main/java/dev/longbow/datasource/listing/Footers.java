package dev.longbow.datasource.listing;

import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.io.Parallel;
import dev.longbow.datasource.listing.Tolerance.Excuse;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layouts of some of a table's files. Planning learns all that it knows of a file's columns,
 * rows and bounds here, and never calls {@link FileLayout#read} on what it gets.
 *
 * @param files the data files, in the order asked for
 * @param failures the files that could not be read
 */
public record Footers(List<Described> files, List<IOException> failures) {
  /** A data file and its layout. */
  public record Described(ListedFile listed, FileLayout layout) {}

  private record Outcome(Optional<FileLayout> layout, @Nullable IOException failure) {}

  /** Reads those that are neither indexed nor cached, in parallel, and leaves out sidecars. */
  public static Footers read(TableFiles table, List<ListedFile> wanted) {
    int unread = (int) wanted.stream().filter(file -> !Layouts.isCached(file.file())).count();
    int threads = unread == 0 ? 1 : FileAccess.threadsFor(unread, wanted.get(0).file().isLocal());
    List<Outcome> outcomes;
    try {
      outcomes = Parallel.map(wanted, threads, file -> readOne(table, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    Footers footers = new Footers(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < wanted.size(); i++) {
      Outcome outcome = outcomes.get(i);
      if (outcome.failure() != null) {
        footers.failures().add(outcome.failure());
      } else if (outcome.layout().isPresent()) {
        footers.files().add(new Described(wanted.get(i), outcome.layout().get()));
      }
    }
    return footers;
  }

  /** Any failure but one of the file itself is likely to repeat, and so ends the reading. */
  private static Outcome readOne(TableFiles table, ListedFile file) throws IOException {
    Optional<FileLayout> indexed = table.index().layoutOf(file.file());
    if (indexed.isPresent()) {
      return new Outcome(indexed, null);
    }
    try {
      Optional<FileLayout> layout = Layouts.read(table.access(), file.file());
      boolean impostor = layout.isEmpty() && file.claimsToBeData();
      return new Outcome(layout, impostor ? Layouts.notData(file.file()) : null);
    } catch (CorruptFileException | FileNotFoundException e) {
      return new Outcome(Optional.empty(), e);
    }
  }

  /** Why each failed file may be passed over; throws the first failure that may not. */
  public List<Excuse> excuse(Tolerance tolerance) {
    List<Excuse> excuses = new ArrayList<>();
    for (IOException failure : failures) {
      try {
        excuses.add(tolerance.excuse(failure));
      } catch (IOException e) {
        boolean unfinished = e instanceof CorruptFileException damage && damage.isUnfinished();
        String hint = unfinished ? " (ignoreUnfinishedFiles passes over files being written)" : "";
        throw new UncheckedIOException(e.getMessage() + hint, e);
      }
    }
    return excuses;
  }
}
