package dev.longbow.datasource.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.BatchWriter;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.format.ReadRequest.Column;
import dev.longbow.datasource.format.ReadRequest.Slice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes and reads whole tables, with values in a plain form that {@code equals} compares. */
final class Tables {

  private Tables() {}

  static ArrowWriteOptions options(String codec, int batchRows, String... dictionaryColumns) {
    return new ArrowWriteOptions(codec, batchRows, List.of(dictionaryColumns), Map.of());
  }

  static Vector vector(DataType type, int rows, IntFunction<Object> values) {
    VectorBuilder builder = new VectorBuilder(type);
    for (int row = 0; row < rows; row++) {
      Object value = values.apply(row);
      builder.appendValue(value instanceof String text ? UTF8String.fromString(text) : value);
    }
    return builder.build();
  }

  static Vector vectorOf(DataType type, Object... values) {
    return vector(type, values.length, row -> values[row]);
  }

  /** The columns are named c0, c1 and so on. */
  static byte[] write(ArrowWriteOptions options, List<Vector> columns) throws IOException {
    StructType schema = new StructType();
    for (Vector column : columns) {
      schema = schema.add("c" + schema.size(), column.dataType());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (BatchWriter writer = new ArrowBatchWriter(out, schema, options)) {
      writer.write(Batch.of(columns.get(0).size(), columns));
    }
    return out.toByteArray();
  }

  static List<Slice> allSlices(FileLayout layout) {
    return IntStream.range(0, layout.blockCount())
        .mapToObj(block -> new Slice(block, 0, layout.rows(block)))
        .toList();
  }

  static List<Column> allColumns(FileLayout layout) {
    return IntStream.range(0, layout.columns().size())
        .filter(index -> layout.columns().get(index).type() != null)
        .mapToObj(index -> new Column(index, layout.columns().get(index).type()))
        .toList();
  }

  static ReadRequest request(List<Column> columns, List<Slice> slices, int batchRows) {
    return new ReadRequest(columns, slices, batchRows, ReadRequest.Pruner.NONE, false);
  }

  static FileBatches scan(MemorySource source, int batchRows) throws IOException {
    FileLayout layout = source.open();
    return layout.read(source, request(allColumns(layout), allSlices(layout), batchRows));
  }

  /** A list of values for each column. */
  static List<List<Object>> read(byte[] file) throws IOException {
    return read(file, allColumns(new MemorySource(file).open()));
  }

  static List<List<Object>> read(byte[] file, List<Column> columns) throws IOException {
    MemorySource source = new MemorySource(file);
    FileLayout layout = source.open();
    List<List<Object>> values =
        Stream.<List<Object>>generate(ArrayList::new).limit(columns.size()).toList();
    try (FileBatches batches = layout.read(source, request(columns, allSlices(layout), 4096))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int column = 0; column < columns.size(); column++) {
          assertThat(batch.column(column).dataType()).isEqualTo(columns.get(column).type());
          values.get(column).addAll(plain(batch.column(column)));
        }
      }
    }
    return values;
  }

  /** Reads the file whole, and then random slices of it at random rows. */
  static void assertHolds(byte[] file, List<List<Object>> expected, Random random, String name)
      throws IOException {
    List<List<Object>> found = read(file);
    assertThat(found).as(name).hasSameSizeAs(expected);
    for (int column = 0; column < found.size(); column++) {
      assertThat(found.get(column))
          .as("%s, column %d", name, column)
          .isEqualTo(expected.get(column));
    }
    MemorySource source = new MemorySource(file, random.nextBoolean());
    FileLayout layout = source.open();
    List<Slice> slices = new ArrayList<>();
    for (Slice whole : allSlices(layout)) {
      long cut = random.nextLong(whole.rows() + 1);
      slices.add(new Slice(whole.block(), cut / 2, cut - cut / 2));
      slices.add(new Slice(whole.block(), cut, whole.rows() - cut));
    }
    int batchRows = 1 + random.nextInt(1 + expected.get(0).size() / 2);
    try (FileBatches batches =
        layout.read(source, request(allColumns(layout), slices, batchRows))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        assertThat(batch.rows()).isBetween(1, batchRows);
        for (int column = 0; column < expected.size(); column++) {
          int first = (int) batches.firstRow();
          List<Object> rows = expected.get(column).subList(first, first + batch.rows());
          assertPicks(batch, column, rows, random, name);
        }
      }
    }
  }

  private static void assertPicks(
      Batch batch, int column, List<Object> expected, Random random, String name) {
    // Both are fetched before either is looked at: neither may live in the reader's own arrays.
    int[] few = random.ints(random.nextInt(6), 0, batch.rows()).sorted().toArray();
    int[] many = random.ints(batch.rows(), 0, batch.rows()).sorted().toArray();
    Vector sparse = batch.column(column, few, few.length, new Scratch());
    Vector dense = batch.column(column, many, many.length, new Scratch());
    assertThat(List.of(plain(batch.column(column)), plain(sparse), plain(dense)))
        .as("%s, column %d", name, column)
        .isEqualTo(
            List.of(
                expected,
                Arrays.stream(few).mapToObj(expected::get).toList(),
                Arrays.stream(many).mapToObj(expected::get).toList()));
    assertThat(batch.mayHaveNulls(column) || !expected.contains(null)).isTrue();
  }

  static List<List<Object>> plain(List<Vector> columns) {
    return columns.stream().map(Tables::plain).toList();
  }

  /** The form that arrow_peers.py describes. */
  static List<Object> plain(Vector vector) {
    return plain(vector, 0, vector.size());
  }

  private static List<Object> plain(Vector vector, int start, int end) {
    return IntStream.range(start, end).mapToObj(row -> plain(vector, row)).toList();
  }

  private static @Nullable Object plain(Vector vector, int row) {
    if (vector.isNullAt(row)) {
      return null;
    } else if (vector instanceof ListVector list) {
      return plain(list.elements(), list.offsets()[row], list.offsets()[row + 1]);
    } else if (vector instanceof StructVector struct) {
      return struct.fields().stream().map(field -> plain(field, row)).toList();
    }
    Object value = vector.value(row);
    if (value instanceof UTF8String || value instanceof byte[]) {
      return HexFormat.of()
          .formatHex(value instanceof UTF8String text ? text.getBytes() : (byte[]) value);
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().unscaledValue().toString();
    } else if (value instanceof Float || value instanceof Double) {
      double number = vector.getDouble(row);
      return Double.isNaN(number) ? "NaN" : Long.toString(Double.doubleToLongBits(number));
    }
    return value instanceof Boolean flag ? (flag ? "1" : "0") : value.toString();
  }
}
