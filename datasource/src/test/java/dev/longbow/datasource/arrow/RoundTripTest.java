package dev.longbow.datasource.arrow;

import static dev.longbow.datasource.arrow.Tables.options;
import static dev.longbow.datasource.arrow.Tables.plain;
import static dev.longbow.datasource.arrow.Tables.vector;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import dev.longbow.datasource.format.BatchWriter;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  @ParameterizedTest
  @ValueSource(strings = {"none", "lz4", "zstd"})
  void everyTypeComesBackAsItWent(String codec) throws IOException {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      List<Vector> columns = RandomColumns.ofEveryType(random, seed == 0 ? 0 : random.nextInt(150));
      String[] encoded = seed % 2 == 0 ? new String[] {"c0", "c1"} : new String[0];
      byte[] file = Tables.write(options(codec, 1 + random.nextInt(90), encoded), columns);
      assertThat(new MemorySource(file).open().columns().stream().map(FileColumn::type))
          .isEqualTo(columns.stream().map(Vector::dataType).toList());
      Tables.assertHolds(file, plain(columns), random, "seed " + seed);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "zstd"})
  void columnsLongerThanAWindowComeBack(String codec) throws IOException {
    int rows = 70_000;
    List<Vector> columns =
        List.of(
            vector(DataTypes.IntegerType, rows, row -> row % 11 == 0 ? null : row),
            vector(DataTypes.LongType, rows, row -> -31L * row),
            vector(DataTypes.DoubleType, rows, row -> row / 3.0),
            vector(
                DataTypes.StringType, rows, row -> "x".repeat(row == 5 ? 300_000 : row % 19) + row),
            vector(DataTypes.StringType, rows, row -> "entry " + row % 5000));
    byte[] file = Tables.write(options(codec, rows, "c4"), columns);
    Tables.assertHolds(file, plain(columns), new Random(1), codec);
  }

  @Test
  void structsArePrunedReorderedAndFilledAtAnyDepth() throws IOException {
    Vector numbers = Tables.vectorOf(DataTypes.IntegerType, 1, 2, 3);
    Vector names = Tables.vectorOf(DataTypes.StringType, "a", null, "c");
    DataType entry = DataType.fromDDL("struct<n:int,skipped:int,Name:string>");
    Vector entries = new StructVector(entry, 3, List.of(numbers, numbers, names), null);
    Vector lists =
        new ListVector(new ArrayType(entry, true), 2, new int[] {0, 1, 3}, entries, null);
    DataType wanted = DataType.fromDDL("array<struct<name:string,added:array<int>,n:int>>");

    List<List<Object>> found =
        Tables.read(
            Tables.write(options("none", 9), List.of(lists)),
            List.of(new ReadRequest.Column(0, wanted)));

    assertThat(found.get(0)).hasToString("[[[61, null, 1]], [[null, null, 2], [63, null, 3]]]");
  }

  @Test
  void aDictionaryIsOneObjectForTheWholeFile() throws IOException {
    Vector words = vector(DataTypes.StringType, 100, row -> "w" + row / 7);
    MemorySource source = new MemorySource(Tables.write(options("lz4", 30, "c0"), List.of(words)));
    Set<Vector> dictionaries = Collections.newSetFromMap(new IdentityHashMap<>());
    try (FileBatches batches = Tables.scan(source, 8)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        dictionaries.add(((DictionaryVector) batch.column(0)).dictionary());
      }
    }
    assertThat(dictionaries).singleElement().extracting(Vector::size).isEqualTo(15);
  }

  @ParameterizedTest
  @CsvSource({"lz4, false", "zstd, false", "zstd, true"})
  void largeValuesMakeSmallBatches(String codec, boolean encoded) throws IOException {
    ArrowWriteOptions options = encoded ? options(codec, 4096, "c0") : options(codec, 4096);
    Vector megabytes = new Constant(DataTypes.BinaryType, new byte[1 << 20]).repeat(100);
    MemorySource source = new MemorySource(Tables.write(options, List.of(megabytes)));
    assertThat(source.open().rows(0)).isLessThanOrEqualTo(40);
    int rows = 0;
    try (FileBatches batches = Tables.scan(source, 4096)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        assertThat(batch.rows()).isLessThanOrEqualTo(16);
        assertThat(batch.column(0).getBinary(batch.rows() - 1)).hasSize(1 << 20);
        rows += batch.rows();
      }
    }
    assertThat(rows).isEqualTo(100);
  }

  @Test
  void whatLiesUnderANullStaysOutOfTheFile() throws IOException {
    boolean[] first = {true, false};
    BytesVector words = (BytesVector) Tables.vectorOf(DataTypes.StringType, "secret", "shown");
    long secret = Words.getLong(words.data(), 0);
    List<Vector> columns =
        List.of(
            new BytesVector(DataTypes.StringType, 2, words.offsets(), words.data(), first),
            new LongVector(DataTypes.LongType, 2, new long[] {secret, 1}, first),
            new StructVector(DataType.fromDDL("struct<s:string>"), 2, List.of(words), first),
            new ListVector(DataType.fromDDL("array<string>"), 2, new int[] {0, 1, 2}, words, first),
            new DictionaryVector(2, new int[] {0, 1}, words, first));
    byte[] file = Tables.write(options("none", 9, "c4"), columns);
    assertThat(new String(file, ISO_8859_1)).contains("shown").doesNotContain("secret");
    assertThat(Tables.read(file)).isEqualTo(plain(columns));
  }

  @Test
  void aFailedWriteLeavesNoFooter() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (BatchWriter writer =
        new ArrowBatchWriter(out, StructType.fromDDL("a int"), options("none", 9))) {
      Batch wrong = Batch.of(1, List.of(Tables.vectorOf(DataTypes.LongType, 1L)));
      assertThatThrownBy(() -> writer.write(wrong)).isInstanceOf(ClassCastException.class);
    }
    assertThatThrownBy(() -> new MemorySource(out.toByteArray()).open())
        .isInstanceOfSatisfying(
            CorruptFileException.class, e -> assertThat(e.isUnfinished()).isTrue());
  }

  @Test
  void whatCannotBeWrittenIsRefusedByName() {
    assertThatThrownBy(
            () -> ArrowBatchWriter.check(StructType.fromDDL("v variant"), options("none", 1)))
        .hasMessageContainingAll("'v'", "VARIANT");
    assertThatThrownBy(
            () -> ArrowBatchWriter.check(StructType.fromDDL("n int"), options("none", 1, "n")))
        .hasMessageContaining("'n', which is not a string");
    assertThatThrownBy(() -> options("snappy", 1)).hasMessageContaining("none, lz4 or zstd");
  }

  /** The sample was written by the first release, and must never be written again. */
  @Test
  void versionOneStaysReadable() throws IOException {
    try (InputStream sample = getClass().getResourceAsStream("version-1.arrow");
        InputStream values = getClass().getResourceAsStream("version-1.json")) {
      byte[] file = sample.readAllBytes();
      assertThat(Tables.read(file)).isEqualTo(new ObjectMapper().readValue(values, List.class));
      FileLayout layout = new MemorySource(file).open();
      assertThat(layout.metadata()).isEqualTo(Map.of("longbow.sortKey", "compound(c5)"));
      assertThat(layout.description()).isEqualTo("Arrow file, uncompressed");
      OwnBoundsTest.assertBoundsAreTrue(file);
    }
  }
}
