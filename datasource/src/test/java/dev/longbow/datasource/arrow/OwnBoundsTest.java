package dev.longbow.datasource.arrow;

import static dev.longbow.datasource.arrow.Tables.options;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileLayout;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class OwnBoundsTest {
  @Test
  void boundsAreThoseOfTheValues() throws IOException {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      List<Vector> columns = RandomColumns.ofEveryType(random, 80);
      assertBoundsAreTrue(Tables.write(options("none", 1 + random.nextInt(40), "c1"), columns));
    }
  }

  /** Compares with Spark's own ordering of the values that are read. */
  static void assertBoundsAreTrue(byte[] file) throws IOException {
    MemorySource source = new MemorySource(file);
    FileLayout layout = source.open();
    try (FileBatches batches = Tables.scan(source, 4096)) {
      for (int block = 0; block < layout.blockCount(); block++) {
        Batch batch = batches.next();
        for (int column = 0; column < batch.columnCount(); column++) {
          assertDescribes(layout.bounds(block, column), batch.column(column));
        }
      }
    }
  }

  private static void assertDescribes(ColumnBounds bounds, Vector vector) {
    List<Object> values =
        IntStream.range(0, vector.size())
            .mapToObj(vector::value)
            .filter(Objects::nonNull)
            .collect(Collectors.toList());
    assertThat(bounds.nullCount()).isEqualTo(vector.size() - values.size());
    boolean nan =
        values.removeIf(value -> value instanceof Number n && Double.isNaN(n.doubleValue()));
    assertThat(bounds.mayHoldNaN()).isEqualTo(nan);
    if (values.isEmpty() || !Storage.isKey(vector.dataType())) {
      assertThat(Arrays.asList(bounds.min(), bounds.max())).containsOnlyNulls();
      return;
    }
    Comparator<Object> order = TypeUtils.getInterpretedOrdering(vector.dataType());
    int below = order.compare(bounds.min(), Collections.min(values, order));
    int above = order.compare(bounds.max(), Collections.max(values, order));
    assertThat(below).isNotPositive();
    assertThat(above).isNotNegative();
    assertThat(bounds.trust()).isEqualTo(below == 0 && above == 0 ? Trust.EXACT : Trust.ENCLOSING);
  }

  @Test
  void aCollectorJoinsManyVectorsAndStartsAfresh() {
    Random random = new Random(3);
    for (Vector column : RandomColumns.ofEveryType(random, 60)) {
      BoundsCollector collector = new BoundsCollector(column.dataType());
      for (int start = 0; start < 60; start += 6) {
        collector.add(column.take(IntStream.range(start, start + 6).toArray(), 6, new Scratch()));
      }
      assertDescribes(collector.finish(), column);
      assertDescribes(collector.finish(), new VectorBuilder(column.dataType()).build());
    }
  }

  @Test
  void stringsWithALongCommonPrefixGetDisjointBounds() throws IOException {
    String prefix = "https://example.com/" + "segment/".repeat(100);
    Vector urls =
        Tables.vector(DataTypes.StringType, 90, row -> prefix + (100 + row) + "?".repeat(9000));
    byte[] file = Tables.write(options("none", 10), List.of(urls));
    FileLayout layout = new MemorySource(file).open();
    for (int block = 1; block < 9; block++) {
      UTF8String min = (UTF8String) layout.bounds(block, 0).min();
      assertThat(min.binaryCompare((UTF8String) layout.bounds(block - 1, 0).max())).isPositive();
      assertThat(min.numBytes()).isLessThan(1000);
    }
    assertBoundsAreTrue(file);
  }

  @Test
  void aMaximumThatCannotBeRoundedUpIsUnknown() {
    byte[] highest = new byte[5000];
    Arrays.fill(highest, (byte) 0xFF);
    BoundsCollector collector = new BoundsCollector(DataTypes.BinaryType);
    collector.add(Tables.vectorOf(DataTypes.BinaryType, new byte[] {1}, highest));
    ColumnBounds bounds = collector.finish();
    assertThat(bounds.max()).isNull();
    assertThat(bounds.min()).isEqualTo(new byte[] {1});
  }

  @Test
  void aFooterThatWasTouchedIsNotBelieved() throws IOException {
    ArrowWriteOptions sorted =
        new ArrowWriteOptions("none", 2, List.of(), Map.of("longbow.sortKey", "compound(c0)"));
    byte[] file = Tables.write(sorted, List.of(Tables.vectorOf(DataTypes.IntegerType, 1, 2, 3)));
    assertThat(new MemorySource(file).open().bounds(1, 0).max()).isEqualTo(3);

    file[new String(file, ISO_8859_1).lastIndexOf("2,3") + 2] = '9';

    FileLayout layout = new MemorySource(file).open();
    assertThat(layout.bounds(1, 0).max()).isNull();
    assertThat(layout.metadata()).isEmpty();
    assertThat(layout.boundsOrigin(0)).contains("changed after Longbow wrote it");
    assertThat(Tables.read(file)).hasToString("[[1, 2, 3]]");
  }
}
