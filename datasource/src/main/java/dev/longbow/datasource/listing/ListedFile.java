package dev.longbow.datasource.listing;

import dev.longbow.datasource.io.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that may hold a table's rows.
 *
 * @param below its path below the directory that it was found from
 * @param named whether the user gave its very path
 * @param pathTexts the text of each of the table's path columns; null for a null value
 */
public record ListedFile(
    DataFile file, String below, boolean named, List<@Nullable String> pathTexts) {
  private static final Pattern DATA_NAME =
      Pattern.compile(
          "(?i)\\.(arrows?|feather|ipc|parquet|parq|pq)(\\.(gz|gzip|zstd?|bz2|xz|lz4|snappy|zip))?$");

  /** Whether it is an error if its bytes are neither Arrow nor Parquet. */
  public boolean claimsToBeData() {
    return named || DATA_NAME.matcher(below).find();
  }

  ListedFile with(List<@Nullable String> more) {
    if (more.isEmpty()) {
      return this;
    }
    List<@Nullable String> texts = new ArrayList<>(pathTexts);
    texts.addAll(more);
    return new ListedFile(file, below, named, texts);
  }

  /** The directory that it was found from, with a final slash. */
  public String root() {
    return file.path().substring(0, file.path().length() - below.length());
  }

  public String directory() {
    return below.substring(0, below.lastIndexOf('/') + 1);
  }
}
