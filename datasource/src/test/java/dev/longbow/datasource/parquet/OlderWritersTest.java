package dev.longbow.datasource.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.format.ReadRequest;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

/** Layouts and statistics that today's Spark and pyarrow no longer write. */
class OlderWritersTest {
  private static MemoryFile file(String fields, int rows, BiConsumer<Group, Integer> fill)
      throws IOException {
    return MemoryFile.write(fields, rows, fill, settings -> {});
  }

  private static List<String> types(MemoryFile file) throws IOException {
    return file.layout().columns().stream()
        .map(column -> column.type() == null ? column.storedType() : column.type().catalogString())
        .toList();
  }

  @Test
  void readsEveryListAndMapLayout() throws IOException {
    MemoryFile file =
        file(
            """
            repeated int32 bare;
            optional group two (LIST) { repeated int32 item; }
            optional group avro (LIST) { repeated group array { required int32 x; } }
            optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
            optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
            optional group hive (MAP_KEY_VALUE) {
              repeated group map { required int32 k; optional int32 v; } }
            optional group keys (MAP) { repeated group key_value { required int32 key; } }
            """,
            2,
            (row, i) -> {
              for (int n = 1; n <= 2 * i; n++) {
                row.append("bare", n);
                child(row, "two").append("item", n);
                child(row, "avro").addGroup(0).append("x", n);
                child(row, "thrift").addGroup(0).append("x", n);
                child(row, "deep").addGroup(0).append("array", n).append("array", 9);
                child(row, "hive").addGroup(0).append("k", n);
                child(row, "keys").addGroup(0).append("key", n);
              }
            });
    assertEquals(
        List.of(
            "[] null null null null null null",
            "[1,2] [1,2] [{1},{2}] [{1},{2}] [[1,9],[2,9]] [{1,null},{2,null}] [1,2]"),
        MemoryFile.rows(file.read()));
    assertEquals("map<int,int>", types(file).get(5));
  }

  private static Group child(Group row, String name) {
    return row.getFieldRepetitionCount(name) == 0 ? row.addGroup(name) : row.getGroup(name, 0);
  }

  @Test
  void structsArePrunedReorderedAndFilledWithNulls() throws IOException {
    MemoryFile file =
        file(
            "optional group s { optional int32 a; required binary big; required int32 c; }",
            2,
            (row, i) -> {
              if (i == 1) {
                row.addGroup("s").append("a", 1).append("big", "x".repeat(9000)).append("c", 3);
              }
            });
    assertEquals(List.of("null", "{3,null,1}"), read(file, "struct<C:int,z:array<int>,a:int>"));
    assertTrue(file.bytesRead() < 1000);
    assertEquals(List.of("null", "{null}"), read(file, "struct<z:string>"));
  }

  private static List<String> read(MemoryFile file, String type) throws IOException {
    return MemoryFile.rows(file.read(List.of(new ReadRequest.Column(0, DataType.fromDDL(type)))));
  }

  @Test
  void aColumnWithoutASparkTypeLeavesTheOthersReadable() throws IOException {
    MemoryFile file =
        file(
            "required int64 t (TIME(NANOS,false)); required binary d (DECIMAL(30,1));",
            2,
            (row, i) ->
                row.append("t", 1L)
                    .append(
                        "d",
                        Binary.fromConstantByteArray(
                            BigInteger.valueOf(-10).pow(1 + 24 * i).toByteArray())));
    assertEquals(List.of("INT64 (TIME)", "decimal(30,1)"), types(file));
    assertEquals(List.of("-1.0", "-1" + "0".repeat(24) + ".0"), MemoryFile.rows(file.read()));
  }

  private static MemoryFile withBounds() throws IOException {
    return file(
        """
        optional int32 signed; required int32 unsigned (INTEGER(32,false));
        required binary text (STRING); required double real; required int32 day (DATE);
        """,
        2,
        (row, i) ->
            row.append("signed", i - 1)
                .append("unsigned", 1 - 2 * i)
                .append("text", i == 0 ? "a" : "é")
                .append("real", (double) i)
                .append("day", -200_000 * i));
  }

  @Test
  void boundsFollowSparksOrder() throws IOException {
    ParquetLayout layout = withBounds().layout();
    assertEquals(new ColumnBounds(-1, 0, 0, false, Trust.EXACT), layout.bounds(0, 0));
    assertEquals(0xFFFFFFFFL, layout.bounds(0, 1).max());
    assertEquals(UTF8String.fromString("é"), layout.bounds(0, 2).max());
    assertEquals(Trust.ENCLOSING, layout.bounds(0, 2).trust());
    assertEquals(new ColumnBounds(-0.0, 1.0, 0, true, Trust.ENCLOSING), layout.bounds(0, 3));
    assertEquals(-200_000, layout.bounds(0, 4).min());
  }

  @Test
  void theOldBoundsCountOnlyForSignedIntegers() throws IOException {
    MemoryFile old =
        withBounds()
            .withFooter(
                footer -> {
                  footer.unsetColumn_orders();
                  for (ColumnChunk chunk : footer.row_groups.get(0).columns) {
                    Statistics now = chunk.meta_data.statistics;
                    chunk.meta_data.statistics =
                        new Statistics().setMin(now.min_value).setMax(now.max_value);
                  }
                });
    assertEquals(new ColumnBounds(-1, 0, -1, false, Trust.EXACT), old.layout().bounds(0, 0));
    for (int column = 1; column <= 3; column++) {
      assertNull(old.layout().bounds(0, column).max());
      assertTrue(old.layout().boundsOrigin(column).startsWith("none"));
    }
  }

  @Test
  void boundsOfFaultyWritersAndOfJulianDatesAreUnused() throws IOException {
    MemoryFile file = withBounds();
    MemoryFile arrow = file.withFooter(f -> f.created_by = "parquet-cpp version 1.5.1-SNAPSHOT");
    assertNull(arrow.layout().bounds(0, 2).max());
    KeyValue version = new KeyValue("org.apache.spark.version").setValue("2.4.8");
    MemoryFile spark = file.withFooter(footer -> footer.addToKey_value_metadata(version));
    assertNull(spark.layout().bounds(0, 4).min());
    assertTrue(MemoryFile.rows(spark.read()).get(1).endsWith(" -200009"));
  }

  @Test
  void levelsMayBePackedWithTheHighBitFirst() {
    // The format's own example: 0 to 7 in three bits each.
    byte[] packed = Arrays.copyOf(new byte[] {0b00000101, 0b00111001, 0b01110111}, 32);
    Runs runs = new Runs();
    runs.parseHighBitFirst(new Cursor(packed, 0, 3), 3, 8);
    int[] values = new int[8];
    runs.read(0, 8, values, 0);
    assertEquals("[0, 1, 2, 3, 4, 5, 6, 7]", Arrays.toString(values));
  }

  @Test
  void everyBitWidthUnpacksFromEveryStart() {
    byte[] data = new byte[400];
    new Random(1).nextBytes(data);
    BitSet bits = BitSet.valueOf(data);
    for (int width = 1; width <= 32; width++) {
      for (int first = 0; first < 9; first++) {
        int[] values = new int[61];
        BitPacking.unpack(data, 3, width, first, 60, values, 1);
        for (int i = 0; i < 60; i++) {
          int bit = 24 + (first + i) * width;
          long[] expected = Arrays.copyOf(bits.get(bit, bit + width).toLongArray(), 1);
          assertEquals((int) expected[0], values[i + 1]);
        }
      }
    }
  }
}
