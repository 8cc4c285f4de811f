package dev.longbow.datasource.write;

import dev.longbow.datasource.listing.ListedFile;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which of a table's files a write replaces.
 *
 * @param fixed the texts that a {@code PARTITION} clause gives, by position among the path columns
 * @param dynamic whether only partitions that get new rows are replaced
 */
record Replacement(boolean overwrites, Map<Integer, String> fixed, boolean dynamic) {
  static final Replacement NONE = new Replacement(false, Map.of(), false);

  static Replacement all(boolean dynamic) {
    return new Replacement(true, Map.of(), dynamic);
  }

  boolean replacesAll(TablePaths paths) {
    return overwrites && fixed.isEmpty() && (!dynamic || paths.ordinals().isEmpty());
  }

  /**
   * The files to replace, once new rows have come for the partitions {@code written}.
   *
   * @throws IllegalArgumentException if files would stay that are laid out otherwise than new ones
   */
  List<ListedFile> select(TablePaths paths, List<ListedFile> files, Set<List<String>> written) {
    if (replacesAll(paths)) {
      return files;
    }
    boolean onlyWritten = dynamic && fixed.size() < paths.ordinals().size();
    return files.stream()
        .filter(
            file ->
                paths
                    .partitionOf(file)
                    .filter(partition -> overwrites && hasFixedValues(partition))
                    .filter(partition -> !onlyWritten || written.contains(partition))
                    .isPresent())
        .toList();
  }

  private boolean hasFixedValues(List<String> partition) {
    return fixed.entrySet().stream().allMatch(e -> partition.get(e.getKey()).equals(e.getValue()));
  }
}
