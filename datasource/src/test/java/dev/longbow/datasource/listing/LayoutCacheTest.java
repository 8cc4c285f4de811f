package dev.longbow.datasource.listing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.datasource.io.DataFile;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayoutCacheTest {
  private static DataFile file(int number, String version) {
    return new DataFile("file:/" + number, 10, 20, version);
  }

  @Test
  void anotherStateOfAFileIsAMiss() {
    LayoutCache cache = new LayoutCache(10_000);
    cache.put(file(1, "a"), Optional.empty());
    assertThat(cache.get(file(1, "a"))).isNotNull();
    assertThat(cache.get(file(1, "b"))).isNull();
  }

  @Test
  void theLeastRecentlyUsedGoFirst() {
    LayoutCache cache = new LayoutCache(3000);
    for (int i = 0; i < 100; i++) {
      cache.put(file(i, ""), Optional.empty());
      assertThat(cache.get(file(0, ""))).isNotNull();
    }
    assertThat(IntStream.range(0, 100).filter(i -> cache.get(file(i, "")) != null))
        .hasSizeBetween(5, 12)
        .contains(0, 99);
  }
}
