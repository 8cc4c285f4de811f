package dev.longbow.datasource.listing;

import dev.longbow.datasource.index.StatsIndex;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.io.Parallel;
import dev.longbow.datasource.listing.Walk.Found;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a table at one moment, and the columns that their paths hold. */
public final class TableFiles {
  private static final int NAMES_SHOWN = 5;

  private final ReadOptions options;
  private final FileAccess access;
  private final StatsIndex index;
  private final List<PathColumn> pathColumns = new ArrayList<>();
  private final List<ListedFile> files;
  private final Map<String, KeyDirectories> directories = new HashMap<>();

  private TableFiles(ReadOptions options) throws IOException {
    this.options = options;
    this.access = options.access();
    this.index = new StatsIndex(access);
    List<Found> found = Walk.files(options, access, index);
    boolean everyDepth = options.recursive();
    if (options.pattern().isPresent()) {
      FilePattern pattern = parsePattern(options.pattern().get(), found);
      found = matching(pattern, found);
      everyDepth |= pattern.spansDirectories();
    }
    files = options.recursive() ? listed(found, true) : withDirectoryColumns(found, everyDepth);
  }

  /** Lists the files, and opens none of those that are named as data. */
  public static TableFiles list(ReadOptions options) {
    try {
      return new TableFiles(options);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public ReadOptions options() {
    return options;
  }

  StatsIndex index() {
    return index;
  }

  public FileAccess access() {
    return access;
  }

  /**
   * In a steady order. Sidecars are still among them: {@link Footers} tells them by their bytes.
   */
  public List<ListedFile> files() {
    return files;
  }

  /** The pattern's captures, then the keys of the directories. */
  public List<PathColumn> pathColumns() {
    return pathColumns;
  }

  public List<String> directoryKeys() {
    return pathColumns.stream()
        .filter(column -> column.origin() == PathColumn.Origin.DIRECTORY)
        .map(PathColumn::name)
        .toList();
  }

  private static FilePattern parsePattern(String text, List<Found> found) {
    try {
      return new FilePattern(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + patternHelp(found), e);
    }
  }

  private List<Found> matching(FilePattern pattern, List<Found> found) {
    for (FilePattern.Part capture : pattern.captures()) {
      boolean number = capture.kind() == FilePattern.Kind.NUMBER_CAPTURE;
      pathColumns.add(
          new PathColumn(
              capture.text(),
              number ? PathColumn.Origin.NUMBER_CAPTURE : PathColumn.Origin.TEXT_CAPTURE));
    }
    boolean wholePath = pattern.spansDirectories();
    List<Found> matches = new ArrayList<>();
    for (Found one : found) {
      ListedFile file = one.listed();
      Optional<List<String>> texts = pattern.match(wholePath ? file.below() : file.file().name());
      if (texts.isPresent()) {
        matches.add(new Found(file.with(new ArrayList<>(texts.get())), one.direct()));
      }
    }
    if (matches.isEmpty() && !found.isEmpty()) {
      throw new IllegalArgumentException(
          "The pattern '" + pattern + "' matches no file." + patternHelp(found));
    }
    return matches;
  }

  private static String patternHelp(List<Found> found) {
    List<String> names = found.stream().limit(NAMES_SHOWN).map(f -> f.listed().below()).toList();
    return (names.isEmpty() ? "" : " Among the names: " + String.join(", ", names) + ".")
        + " "
        + FilePattern.SQL_HINT;
  }

  private static List<ListedFile> listed(List<Found> found, boolean everyDepth) {
    return found.stream().filter(one -> everyDepth || one.direct()).map(Found::listed).toList();
  }

  private List<ListedFile> withDirectoryColumns(List<Found> found, boolean everyDepth)
      throws IOException {
    List<ListedFile> all = listed(found, true);
    if (firstOfOtherKeys(all).isPresent()) {
      // A README beside the directories is no conflict.
      List<Boolean> data =
          Parallel.map(
              all,
              FileAccess.threadsFor(all.size(), all.get(0).file().isLocal()),
              file -> file.claimsToBeData() || Layouts.read(access, file.file()).isPresent());
      all = IntStream.range(0, all.size()).filter(data::get).mapToObj(all::get).toList();
      Optional<ListedFile> other = firstOfOtherKeys(all);
      if (other.isPresent()) {
        throw new IllegalArgumentException(
            String.format(
                "The files %s and %s lie under different key=value directories. Read them"
                    + " separately, or set recursiveFileLookup to read both without those columns.",
                all.get(0).file().path(), other.get().file().path()));
      }
    }
    if (all.isEmpty() || keysOf(all.get(0)).keys().isEmpty()) {
      return listed(found, everyDepth).stream().filter(f -> keysOf(f).keys().isEmpty()).toList();
    }
    return withKeys(all);
  }

  /** A key that the pattern captures, or that an outer directory has, is a column already. */
  private List<ListedFile> withKeys(List<ListedFile> all) {
    List<String> keys = keysOf(all.get(0)).keys();
    BitSet added = new BitSet();
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      if (pathColumns.stream().noneMatch(column -> column.name().equalsIgnoreCase(key))) {
        pathColumns.add(new PathColumn(key, PathColumn.Origin.DIRECTORY));
        added.set(i);
      }
    }
    List<ListedFile> keyed = new ArrayList<>();
    for (ListedFile file : all) {
      List<@Nullable String> values = new ArrayList<>();
      added.stream().forEach(i -> values.add(keysOf(file).values().get(i)));
      keyed.add(file.with(values));
    }
    return keyed;
  }

  private Optional<ListedFile> firstOfOtherKeys(List<ListedFile> all) {
    return all.stream()
        .filter(file -> !sameNames(keysOf(all.get(0)).keys(), keysOf(file).keys()))
        .findFirst();
  }

  private boolean sameNames(List<String> left, List<String> right) {
    return left.equals(right)
        || (!options.caseSensitive() && left.toString().equalsIgnoreCase(right.toString()));
  }

  private KeyDirectories keysOf(ListedFile file) {
    return directories.computeIfAbsent(file.directory(), KeyDirectories::parse);
  }
}
