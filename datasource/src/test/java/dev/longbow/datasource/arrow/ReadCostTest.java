package dev.longbow.datasource.arrow;

import static dev.longbow.datasource.arrow.Tables.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ByteSource.Range;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest.Column;
import dev.longbow.datasource.format.ReadRequest.Slice;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** What is read, counted in requests and bytes. */
class ReadCostTest {
  private static final int ROWS = 400_000;
  private static final List<Vector> COLUMNS =
      List.of(
          Tables.vector(DataTypes.IntegerType, ROWS, row -> row),
          Tables.vector(DataTypes.StringType, ROWS, row -> "value " + (1_000_000 + row)),
          Tables.vector(DataTypes.LongType, ROWS, row -> row % 3 == 0 ? null : (long) row));

  private static MemorySource source(int batchRows, boolean local) throws IOException {
    return new MemorySource(Tables.write(options("none", batchRows), COLUMNS), local);
  }

  @Test
  void openingOurFileTakesTwoReadsHoweverManyBatches() throws IOException {
    MemorySource source = source(200, false);
    assertThat(source.open().blockCount()).isEqualTo(2000);
    assertThat(source.reads).hasSize(2);
  }

  @Test
  void onlyColumnsThatAreAskedForAreRead() throws IOException {
    MemorySource source = source(ROWS, true);
    try (FileBatches batches = Tables.scan(source, 4096)) {
      source.reads.clear();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        assertThat(batch.mayHaveNulls(1)).isFalse();
        assertThat(batch.column(0).nulls()).isNull();
      }
    }
    assertThat(source.bytesRead()).isEqualTo(4L * ROWS);
    assertThat(source.reads).hasSize(13);
  }

  @Test
  void aSparseSelectionReadsOnlyItsValues() throws IOException {
    MemorySource source = source(ROWS, true);
    int picked = 0;
    try (FileBatches batches = Tables.scan(source, 4096)) {
      source.reads.clear();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        Vector one = batch.column(1, new int[] {9}, 1, new Scratch());
        assertThat(one.value(0)).hasToString("value " + (1_000_009 + batches.firstRow()));
        picked++;
      }
    }
    assertThat(source.bytesRead()).isEqualTo(picked * (8L + 13));
  }

  @Test
  void aRemoteSliceIsAnnouncedAndCostsItsShare() throws IOException {
    MemorySource source = source(ROWS, false);
    FileLayout layout = source.open();
    assertThat(layout.isSliceable(0)).isTrue();
    List<Column> two = Tables.allColumns(layout).subList(1, 3);
    source.reads.clear();
    try (FileBatches batches =
        layout.read(source, Tables.request(two, List.of(new Slice(0, 100_000, 40_000)), 4096))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        batch.column(0);
        batch.column(1);
      }
    }
    assertThat(source.announced.stream().mapToLong(Range::length).sum())
        .isLessThan(source.length() / 5);
    for (Range read : source.reads) {
      assertThat(source.announced)
          .anyMatch(
              range ->
                  range.offset() <= read.offset()
                      && read.offset() + read.length() <= range.offset() + range.length());
    }
  }

  @Test
  void directMemoryIsReusedAndOutOfReachOnceClosed() throws IOException {
    MemorySource source = source(ROWS, true);
    BufferPoolMXBean direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findAny()
            .orElseThrow();
    long afterFirst = 0;
    for (int round = 0; round < 20; round++) {
      FileBatches batches = Tables.scan(source, 4096);
      Batch batch = batches.next();
      batch.column(1);
      batches.close();
      assertThatThrownBy(() -> batch.column(0)).hasMessageContaining("after its end");
      afterFirst = round == 0 ? direct.getTotalCapacity() : afterFirst;
    }
    assertThat(direct.getTotalCapacity()).isLessThanOrEqualTo(afterFirst);
  }
}
