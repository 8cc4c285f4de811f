package dev.longbow.datasource.inspect;

import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.index.BlockReader;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.listing.Footers.Described;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads a few rows from all over a table. Bounds alone cannot say where values lie: in unsorted
 * data they are the very values that a filter is least likely to ask for.
 */
final class ValueSampler {
  private static final int PLACES = 128;
  private static final int ROWS_PER_PLACE = 4;

  /** The most to decode, where a block cannot be read in part. */
  private static final long BUDGET_BYTES = 1L << 30;

  private record Place(Described file, int block, long row) {}

  private ValueSampler() {}

  /** Adds to the samples of the columns that have ranges. */
  static void sample(
      FileAccess access, List<Described> files, Function<FileColumn, ColumnLayout> layouts)
      throws IOException {
    List<Place> places = places(files);
    Collections.shuffle(places, new Random(0));
    long decoded = 0;
    for (int i = 0; i < places.size() && decoded < BUDGET_BYTES; i++) {
      decoded += read(access, places.get(i), layouts);
    }
  }

  /** One random row from each of equal stretches of the table. */
  private static List<Place> places(List<Described> files) {
    double stretch = files.stream().mapToLong(Inspection::rows).sum() / (double) PLACES;
    SplittableRandom random = new SplittableRandom(0);
    List<Place> places = new ArrayList<>();
    long next = (long) (stretch * random.nextDouble());
    long start = 0;
    for (Described file : files) {
      for (int block = 0; block < file.layout().blockCount(); block++) {
        long end = start + file.layout().rows(block);
        while (next < end && places.size() < PLACES) {
          places.add(new Place(file, block, next - start));
          next = (long) (stretch * (places.size() + random.nextDouble()));
        }
        start = end;
      }
    }
    return places;
  }

  /** Returns about how many bytes it had to decode. */
  private static long read(
      FileAccess access, Place place, Function<FileColumn, ColumnLayout> layouts)
      throws IOException {
    FileLayout layout = place.file().layout();
    List<FileColumn> all = layout.columns();
    List<Integer> wanted =
        IntStream.range(0, all.size())
            .filter(i -> layouts.apply(all.get(i)).hasRanges())
            .boxed()
            .toList();
    if (wanted.isEmpty()) {
      return 0;
    }
    long rows = Math.min(ROWS_PER_PLACE, layout.rows(place.block()) - place.row());
    try (BlockReader reader = new BlockReader(access, place.file().listed().file())) {
      reader.read(
          wanted,
          new ReadRequest.Slice(place.block(), place.row(), rows),
          (values, i) -> layouts.apply(all.get(wanted.get(i))).addSample(values));
    }
    return layout.isSliceable(place.block())
        ? 0
        : wanted.stream().mapToLong(i -> layout.decodedBytes(place.block(), i)).sum();
  }
}
