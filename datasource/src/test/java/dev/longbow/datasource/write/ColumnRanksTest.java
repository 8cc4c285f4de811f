package dev.longbow.datasource.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.datasource.write.ColumnRanks.Sampled;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class ColumnRanksTest {
  @Test
  void ranksRiseWithValuesOverTheWholeRangeOfLong() {
    long[] values =
        LongStream.concat(new Random(1).longs(998), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
            .sorted()
            .toArray();
    List<Sampled> sample = Arrays.stream(values).mapToObj(v -> new Sampled(v, 1)).toList();
    ColumnRanks ranks = new ColumnRanks(DataTypes.LongType, sample, 100, rank -> rank);

    for (int i = 0; i < values.length; i++) {
      assertThat(ranks.ofLong(values[i])).isEqualTo(i / 10);
    }
  }

  @Test
  void frequentValuesAndNullsTakeTheMiddleOfTheirShare() {
    List<Sampled> sample =
        List.of(
            new Sampled(UTF8String.fromString("b"), 70),
            new Sampled(null, 20),
            new Sampled(UTF8String.fromString("a"), 10));
    ColumnRanks ranks = new ColumnRanks(DataTypes.StringType, sample, 100, rank -> rank);

    assertThat(ranks.ofNull()).isEqualTo(10);
    assertThat(Stream.of("a", "b", "c").map(text -> ranks.ofValue(UTF8String.fromString(text))))
        .containsExactly(25L, 65L, 99L);
  }
}
