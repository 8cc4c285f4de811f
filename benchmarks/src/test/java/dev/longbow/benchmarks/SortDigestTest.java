package dev.longbow.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class SortDigestTest {
  private static final Row SORTED = digest(2, 1, 10, 2, 20, 2, 30, 3, 40);

  @Test
  void ignoresTheOrderOfTiesAndWherePartitionsEnd() {
    assertThat(digest(0, 1, 10, 2, 30, 2, 20, 3, 40)).isEqualTo(SORTED);
    assertThat(digest(3, 1, 10, 2, 20, 2, 30, 3, 40)).isEqualTo(SORTED);
  }

  @Test
  void seesKeysOutOfOrder() {
    assertThat(digest(2, 1, 10, 2, 20, 3, 40, 2, 30)).isNotEqualTo(SORTED);
    assertThat(digest(2, 2, 30, 3, 40, 1, 10, 2, 20)).isNotEqualTo(SORTED);
  }

  @Test
  void seesPayloadsOnTheWrongRows() {
    assertThat(digest(2, 1, 40, 2, 20, 2, 30, 3, 10)).isNotEqualTo(SORTED);
  }

  /** Rows of a key and a payload, as two partitions. */
  private static Row digest(int rowsInFirst, int... values) {
    SortDigest first = new SortDigest(List.of("key", "payload"), "key asc");
    SortDigest second = new SortDigest(List.of("key", "payload"), "key asc");
    for (int row = 0; row < values.length / 2; row++) {
      int start = 2 * row;
      (row < rowsInFirst ? first : second).add(column -> values[start + column]);
    }
    first.append(second);
    return first.toRow();
  }
}
