package dev.longbow.datasource.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class IndexFileTest {
  /** The sample must never be made anew: it stands for the sidecars that users have. */
  @Test
  void readsASidecarOfVersionOne() throws IOException {
    List<IndexEntry> entries =
        IndexFile.read(getClass().getResourceAsStream("/index/version-1.jsonl.gz"));
    IndexedLayout layout = StatsIndex.layouts(entries).get("k=1/a.arrow");

    assertThat(layout.entry().length()).isEqualTo(2602);
    assertThat(layout.columns())
        .extracting(
            c -> c.name() + " " + (c.type() == null ? c.storedType() : c.type().catalogString()))
        .containsExactly(
            "id bigint",
            "name string",
            "price decimal(9,2)",
            "ratio double",
            "clock time64",
            "tags array<bigint>");
    assertThat(layout.blockCount()).isEqualTo(2);
    assertThat(layout.rows(1)).isEqualTo(2);
    assertThat(layout.bounds(1, 0)).isEqualTo(new ColumnBounds(-3L, -3L, 1, false, Trust.EXACT));
    assertThat(layout.bounds(0, 1).max()).isEqualTo(UTF8String.fromString("é"));
    assertThat(layout.bounds(1, 1)).isEqualTo(new ColumnBounds(null, null, 2, false, Trust.EXACT));
    assertThat(layout.bounds(0, 2).min()).isEqualTo(Decimal.apply("-2.25"));
    assertThat(layout.bounds(0, 3)).isEqualTo(new ColumnBounds(0.5, 0.5, 0, true, Trust.EXACT));
  }

  @Test
  void refusesAnotherVersion() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write("{\"longbowIndex\":2}".getBytes(StandardCharsets.UTF_8));
    }

    assertThatIOException()
        .isThrownBy(() -> IndexFile.read(new ByteArrayInputStream(bytes.toByteArray())))
        .withMessageContaining("version 1");
  }
}
