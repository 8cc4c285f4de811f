package dev.longbow.datasource.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SortedLongsTest {
  @Test
  void agreesWithBinarySearchAtAnySpanAndSkew() {
    Random random = new Random(3);
    for (int round = 0; round < 200; round++) {
      int narrowing = random.nextInt(Long.SIZE);
      long[] values =
          random
              .longs(round)
              .map(v -> v >> Math.max(narrowing, random.nextInt(Long.SIZE)))
              .distinct()
              .sorted()
              .toArray();
      SortedLongs sorted = new SortedLongs(values);
      LongStream.concat(
              Arrays.stream(values).flatMap(v -> LongStream.of(v - 1, v, v + 1, v / 2)),
              LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
          .forEach(
              probe -> {
                int found = Arrays.binarySearch(values, probe);
                assertThat(sorted.countBelow(probe)).isEqualTo(found < 0 ? -found - 1 : found);
              });
    }
  }
}
