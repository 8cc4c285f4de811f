package dev.longbow.cpu;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowFunction;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.view.Vectors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Columns of Catalyst values, and the ways that tests feed them to kernels and read them back. */
record Table(List<Vector> columns) {
  static final Backend CPU = new CpuProvider().open();
  static final DataType INT = DataTypes.IntegerType;
  static final DataType LONG = DataTypes.LongType;
  static final DataType STRING = DataTypes.StringType;

  Table(Vector... columns) {
    this(List.of(columns));
  }

  /** A Java string stands for Spark's. */
  static Vector column(DataType type, int size, IntFunction<@Nullable Object> value) {
    VectorBuilder builder = new VectorBuilder(type);
    for (int row = 0; row < size; row++) {
      Object next = value.apply(row);
      builder.appendValue(next instanceof String text ? UTF8String.fromString(text) : next);
    }
    return builder.build();
  }

  static Vector rowNumbers(int size) {
    return column(INT, size, row -> row);
  }

  static Chunk chunk(Batch batch, List<DataType> types) {
    return CPU.load(() -> batch, types).next();
  }

  static List<List<Object>> rows(Batch batch) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < batch.rows(); row++) {
      List<Object> values = new ArrayList<>();
      for (int ordinal = 0; ordinal < batch.columnCount(); ordinal++) {
        Object value = batch.column(ordinal).value(row);
        values.add(value instanceof UTF8String text ? text.toString() : value);
      }
      rows.add(values);
    }
    return rows;
  }

  static List<List<Object>> rows(ChunkStream chunks) {
    List<List<Object>> rows = new ArrayList<>();
    for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
      rows.addAll(rows(chunk.toHost()));
    }
    return rows;
  }

  List<List<Object>> rows() {
    return rows(whole().toHost());
  }

  int size() {
    return columns.get(0).size();
  }

  List<DataType> types() {
    return columns.stream().map(Vector::dataType).toList();
  }

  Expr expr(int ordinal) {
    return new Expr.Column(ordinal, columns.get(ordinal).dataType());
  }

  Chunk whole() {
    return chunk(Batch.of(size(), columns), types());
  }

  /** Hands over batches whose arrays are overwritten by the next, as a scan's are. */
  void feed(Consumer<Chunk> kernel) {
    Scratch scratch = new Scratch();
    for (int from = 0; from < size(); from += CPU.batchRows()) {
      int count = Math.min(CPU.batchRows(), size() - from);
      List<Vector> slices = new ArrayList<>();
      for (Vector column : columns) {
        slices.add(Vectors.slice(column, from, count, scratch.child(slices.size())));
      }
      kernel.accept(chunk(Batch.of(count, slices), types()));
    }
  }

  List<List<Object>> through(Accumulator kernel) {
    feed(kernel::add);
    return rows(kernel.drain());
  }

  /** The row numbers in a stable order, found by comparing. */
  List<Integer> sorted(List<SortKey> order) {
    return IntStream.range(0, size()).boxed().sorted(comparator(order)).toList();
  }

  Comparator<Integer> comparator(List<SortKey> order) {
    Comparator<Integer> all = (left, right) -> 0;
    for (SortKey key : order) {
      Vector column = columns.get(key.column());
      all = all.thenComparing((left, right) -> RowOrder.compare(key, column, left, column, right));
    }
    return all;
  }

  static Expr call(Builtin function, DataType type, RowFunction.Compiled spark, Expr... arguments) {
    return new Expr.Call(function, List.of(arguments), type, () -> spark, true);
  }
}
