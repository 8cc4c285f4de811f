package dev.longbow.it.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A table of Catalyst's values: the input of a test, or the answer that it expects. */
record Rows(List<DataType> types, List<Object[]> rows) {
  /** Lengths on either side of a bitmap's byte, word and padding. */
  static final List<Integer> LENGTHS = List.of(0, 1, 7, 8, 9, 63, 64, 65, 513);

  static Rows random(List<DataType> types, int count, long seed) {
    Random random = new Random(seed);
    return generate(
        types, count, row -> types.stream().map(type -> Values.orNull(type, random)).toArray());
  }

  static Rows generate(List<DataType> types, int count, IntFunction<Object[]> row) {
    return new Rows(types, IntStream.range(0, count).mapToObj(row).toList());
  }

  /** From values listed row after row. */
  static Rows of(List<DataType> types, @Nullable Object... values) {
    int width = types.size();
    return generate(
        types,
        values.length / width,
        row -> Arrays.copyOfRange(values, row * width, (row + 1) * width));
  }

  static Object[] concat(Object[] left, @Nullable Object... right) {
    Object[] both = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, both, left.length, right.length);
    return both;
  }

  static <T> List<T> concat(List<T> left, List<T> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }

  int size() {
    return rows.size();
  }

  Expr column(int ordinal) {
    return new Expr.Column(ordinal, types.get(ordinal));
  }

  Rows where(Predicate<Object[]> keep) {
    return new Rows(types, rows.stream().filter(keep).toList());
  }

  /** With one more column, computed from the row's number. */
  Rows with(DataType type, IntFunction<@Nullable Object> value) {
    return generate(
        concat(types, List.of(type)),
        size(),
        row -> concat(rows.get(row), new Object[] {value.apply(row)}));
  }

  Rows numbered() {
    return with(DataTypes.IntegerType, row -> row);
  }

  List<List<Object>> plain() {
    return rows.stream().map(row -> plain(types, column -> row[column])).toList();
  }

  private static List<Object> plain(List<DataType> types, IntFunction<@Nullable Object> value) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> Values.plain(value.apply(i), types.get(i)))
        .toList();
  }

  /** Copies a chunk's rows, checking its shape and types. */
  static List<List<Object>> read(Chunk chunk, List<DataType> types) {
    Batch batch = chunk.toHost();
    assertEquals(chunk.rows(), batch.rows());
    assertEquals(types.size(), batch.columnCount());
    for (int column = 0; column < types.size(); column++) {
      assertEquals(types.get(column), batch.column(column).dataType());
      assertEquals(batch.rows(), batch.column(column).size());
    }
    return IntStream.range(0, batch.rows())
        .mapToObj(row -> plain(types, column -> batch.column(column).value(row)))
        .toList();
  }

  /** Reads and closes a stream. */
  static List<List<Object>> read(ChunkStream stream, List<DataType> types) {
    List<List<Object>> rows = new ArrayList<>();
    try (stream) {
      for (Chunk chunk = stream.next(); chunk != null; chunk = stream.next()) {
        rows.addAll(read(chunk, types));
      }
      assertNull(stream.next(), "a stream stays at its end");
    }
    stream.close();
    return rows;
  }

  /** Hands the rows over as chunks. They take several loads, so no back end can merge them all. */
  void feed(Backend backend, Consumer<Chunk> sink) {
    Random random = new Random(size());
    int start = 0;
    do {
      int end = Math.min(size(), start + random.nextInt(size() / 2 + 2));
      try (ChunkStream chunks =
              backend.load(new Source(new Rows(types, rows.subList(start, end)), random), types);
          Evaluator none = backend.filter(new Expr.Literal(false, DataTypes.BooleanType))) {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          if (random.nextInt(4) == 0) {
            sink.accept(none.apply(chunk));
          }
          sink.accept(chunk);
        }
      }
      start = end;
    } while (start < size());
  }

  /** The rows after a step that turns each chunk into another. */
  List<List<Object>> through(Backend backend, List<DataType> output, UnaryOperator<Chunk> step) {
    List<List<Object>> result = new ArrayList<>();
    feed(backend, chunk -> result.addAll(read(step.apply(chunk), output)));
    return result;
  }

  /** What the accumulator makes of the rows. Closes it. */
  List<List<Object>> into(Backend backend, List<DataType> output, Accumulator accumulator) {
    try (accumulator) {
      Random random = new Random(size());
      feed(
          backend,
          chunk -> {
            accumulator.add(chunk);
            if (random.nextInt(8) == 0) {
              accumulator.expect(2.5);
            }
          });
      return read(accumulator.drain(), output);
    } finally {
      accumulator.close();
    }
  }
}
