package dev.longbow.datasource.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileBatches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A damaged file gives rows or an error that names it, within a bound on memory. */
class DamageTest {
  private static final long ALLOCATION_CAP = 32 << 20;
  private static final int MUTATIONS = Integer.getInteger("longbow.mutations", 700);
  private static final String FIELDS =
      """
      required int32 id; optional binary word (STRING); optional binary text (STRING);
      optional double real; optional boolean flag; optional int64 ts (TIMESTAMP(MILLIS,true));
      optional fixed_len_byte_array(9) money (DECIMAL(20,2)); optional int96 old;
      optional group items (LIST) { repeated group list { optional group element {
        required int64 n; repeated binary tag (STRING); } } }
      """;

  private static void fill(Group row, int i) {
    row.append("id", i).append("text", "text " + i * i).append("flag", i % 3 == 0);
    if (i % 5 > 0) {
      row.append("word", "w" + i % 4).append("real", i / 3.0).append("ts", i % 7 * 1000L);
      row.append("money", Binary.fromString("\0money" + (100 + i)));
      row.append("old", Binary.fromString("\0\0\0\0\0\0\0\0\0\0%\0"));
      Group items = row.addGroup("items");
      for (int item = 0; item < i % 3; item++) {
        items.addGroup("list").addGroup("element").append("n", (long) item).append("tag", "t");
      }
    }
  }

  private static MemoryFile sample(CompressionCodecName codec, WriterVersion version, boolean crc)
      throws IOException {
    return MemoryFile.write(
        FIELDS,
        150,
        DamageTest::fill,
        settings ->
            settings
                .withCompressionCodec(codec)
                .withWriterVersion(version)
                .withPageWriteChecksumEnabled(crc)
                .withPageRowCountLimit(50)
                .withMinRowCountForPageSizeCheck(10)
                .withBloomFilterNDV("id", 150)
                .withByteStreamSplitEncoding(version == WriterVersion.PARQUET_2_0));
  }

  @ParameterizedTest
  @Timeout(600)
  @CsvSource({
    "UNCOMPRESSED,PARQUET_1_0",
    "UNCOMPRESSED,PARQUET_2_0",
    "SNAPPY,PARQUET_1_0",
    "ZSTD,PARQUET_2_0",
    "GZIP,PARQUET_1_0",
    "LZ4,PARQUET_1_0",
    "LZ4_RAW,PARQUET_2_0"
  })
  void survivesSeededMutations(CompressionCodecName codec, WriterVersion version)
      throws IOException {
    MemoryFile sound = sample(codec, version, false);
    assertEquals(150, MemoryFile.rows(sound.read()).size());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int refused = 0;
    for (int seed = 0; seed < MUTATIONS; seed++) {
      MemoryFile file = new MemoryFile(mutate(sound.bytes, new SplittableRandom(seed)));
      long before = threads.getCurrentThreadAllocatedBytes();
      try {
        exercise(file, seed);
      } catch (IOException | UncheckedIOException e) {
        assertTrue(e.getMessage().contains(MemoryFile.NAME), e.getMessage());
        refused++;
      } catch (RuntimeException e) {
        throw new AssertionError("Seed " + seed, e);
      }
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;
      assertTrue(allocated < ALLOCATION_CAP, "Seed " + seed + " allocated " + allocated);
    }
    assertTrue(refused > MUTATIONS / 5, "Only " + refused + " mutations were noticed");
  }

  private static byte[] mutate(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(bytes.length - 8);
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> System.arraycopy(new byte[] {-2, -1, -1, -1, 7}, 0, bytes, at, 5);
        default -> System.arraycopy(sound, random.nextInt(bytes.length - 8), bytes, at, 8);
      }
    }
    return bytes;
  }

  private static void exercise(MemoryFile file, int seed) throws IOException {
    ParquetLayout layout = file.layout();
    for (int block = 0; block < layout.blockCount(); block++) {
      for (int column = 0; column < layout.columns().size(); column++) {
        layout.bounds(block, column);
      }
    }
    MemoryFile.rows(file.read());
    if (layout.columns().isEmpty() || !(layout.columns().get(0).type() instanceof IntegerType)) {
      return;
    }
    Expr id = new Expr.Column(0, DataTypes.IntegerType);
    try (FileBatches batches = file.read(new Expr.In(id, List.of(seed % 150, 149)))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int column = 0; column < batch.columnCount(); column++) {
          batch.column(column, new int[] {batch.rows() / 2}, 1, new Scratch()).value(0);
        }
      }
    }
  }

  private static MemoryFile plainSample() throws IOException {
    return sample(CompressionCodecName.UNCOMPRESSED, WriterVersion.PARQUET_1_0, true);
  }

  private static void assertRefused(String cause, MemoryFile file) {
    String message = assertThrows(Exception.class, () -> MemoryFile.rows(file.read())).getMessage();
    assertTrue(message.contains(MemoryFile.NAME) && message.contains(cause), message);
  }

  @Test
  void aTruncatedFileCountsAsUnfinished() throws IOException {
    byte[] bytes = plainSample().bytes;
    for (int length : new int[] {4, 11, 500, bytes.length - 1}) {
      MemoryFile cut = new MemoryFile(Arrays.copyOf(bytes, length));
      assertTrue(assertThrows(CorruptFileException.class, cut::layout).isUnfinished());
    }
  }

  @Test
  void aChangedValueFailsItsChecksum() throws IOException {
    MemoryFile file = plainSample();
    file.bytes[100]++;
    assertRefused("column id: a page fails its checksum", file);
  }

  @Test
  void aListThatStartsInMidRowIsRefused() throws IOException {
    MemoryFile file =
        MemoryFile.write(
            "repeated int32 items;",
            2,
            (row, i) -> row.append("items", 7).append("items", 8),
            settings -> settings.withPageWriteChecksumEnabled(false));
    // The repetition levels: two bytes, one packed group, and the bits 0, 1, 0, 1.
    String levels = "\2\0\0\0\3\12";
    file.bytes[new String(file.bytes, StandardCharsets.ISO_8859_1).indexOf(levels) + 5] = 0b0101;
    assertRefused("a row that never started", file);
  }

  @Test
  void hugeListsAndDeepNestingInAFooterAreRefused() throws IOException {
    MemoryFile file = plainSample();
    byte[] twoBillionElements = {0x15, 2, 0x19, (byte) 0xFC, -1, -1, -1, -1, 7, 0};
    assertRefused("cut short", file.withFooter(twoBillionElements));
    byte[] unknownStructs = new byte[1 << 20];
    Arrays.fill(unknownStructs, (byte) 0xFC);
    assertRefused("nests too deeply", file.withFooter(unknownStructs));
    assertRefused(
        "limit of 200",
        file.withFooter(
            footer ->
                footer.schema.addAll(
                    0,
                    Collections.nCopies(300, footer.schema.get(0).deepCopy().setNum_children(1)))));
  }

  @Test
  void anUnknownCodecOrEncryptionIsNamed() throws IOException {
    MemoryFile file = plainSample();
    assertRefused(
        "BROTLI",
        file.withFooter(
            footer ->
                footer.row_groups.get(0).columns.get(0).meta_data.codec = CompressionCodec.BROTLI));
    file.bytes[file.bytes.length - 1] = 'E';
    assertRefused("encrypted", file);
  }
}
