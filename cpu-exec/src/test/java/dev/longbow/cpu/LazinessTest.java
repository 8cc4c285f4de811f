package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowFunction;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Columns are read, and expressions evaluated, only for the rows that need them. */
class LazinessTest {
  private static final int SIZE = 1000;

  private final Table table =
      new Table(Table.rowNumbers(SIZE), column(INT, SIZE, row -> row % 2 == 0 ? null : row));
  private final int[] rowsRead = new int[2];
  private int calls;

  private Chunk counted() {
    Batch batch =
        new Batch() {
          @Override
          public int rows() {
            return SIZE;
          }

          @Override
          public int columnCount() {
            return rowsRead.length;
          }

          @Override
          public boolean mayHaveNulls(int ordinal) {
            return ordinal == 1;
          }

          @Override
          public Vector column(int ordinal) {
            rowsRead[ordinal] += SIZE;
            return table.columns().get(ordinal);
          }

          @Override
          public Vector column(int ordinal, int[] rows, int count, Scratch into) {
            rowsRead[ordinal] += count;
            return table.columns().get(ordinal).take(rows, count, into);
          }
        };
    return Table.chunk(batch, table.types());
  }

  private static Expr below(Expr operand, int limit) {
    return new Expr.Compare(Expr.Comparison.LESS, operand, new Expr.Literal(limit, INT));
  }

  /** The first argument, counting its calls and failing on values that the test forbids. */
  private Expr watched(IntPredicate forbidden, Expr... arguments) {
    return Table.call(
        Builtin.OPAQUE,
        INT,
        row -> {
          calls++;
          assertThat(forbidden.test(row.getInt(0))).as("evaluated on %s", row.getInt(0)).isFalse();
          return row.getInt(0);
        },
        arguments);
  }

  @Test
  void readsPayloadOnceAndOnlyForRowsThatPass() {
    Batch passed = CPU.filter(below(table.expr(0), 10)).apply(counted()).toHost();
    assertThat(rowsRead[1]).isZero();
    passed.column(1);
    passed.column(1);
    assertThat(rowsRead[1]).isEqualTo(10);
  }

  @Test
  void testsForNullWithoutReadingAColumnThatHasNone() {
    Chunk projected = CPU.project(List.of(table.expr(1), table.expr(0))).apply(counted());
    Expr notNull = new Expr.Not(new Expr.IsNull(new Expr.Column(1, INT)));
    assertThat(CPU.filter(notNull).apply(projected).rows()).isEqualTo(SIZE);
    assertThat(rowsRead).containsExactly(0, 0);
  }

  @Test
  void computesARepeatedCallOnceAndOnlyForRowsThatPass() {
    Expr shared = watched(value -> value >= 10, table.expr(0));
    Chunk projected =
        CPU.project(List.of(table.expr(0), shared, new Expr.IsNull(shared))).apply(counted());
    Batch passed = CPU.filter(below(table.expr(0), 10)).apply(projected).toHost();
    assertThat(Table.rows(passed)).hasSize(10).endsWith(List.<Object>of(9, 9, false));
    assertThat(calls).isEqualTo(10);
  }

  @Test
  void stackedProjectionsComputeEachColumnOnce() {
    Chunk chunk =
        CPU.project(List.of(table.expr(0), table.expr(0), table.expr(0))).apply(counted());
    Expr first = new Expr.Column(1, INT);
    Expr second = new Expr.Column(2, INT);
    for (int level = 0; level < 20; level++) {
      Expr next = watched(value -> false, first, second);
      chunk = CPU.project(List.of(table.expr(0), second, next)).apply(chunk);
    }
    CPU.filter(below(table.expr(0), 10)).apply(chunk).toHost().column(2);
    assertThat(calls).isEqualTo(20 * 10);
  }

  @Test
  void aColumnThatCanFailIsStillGuardedAfterItsProjection() {
    Expr oddOnly = watched(value -> value % 2 == 0, table.expr(0));
    Chunk projected = CPU.project(List.of(table.expr(1), oddOnly)).apply(counted());
    Expr equal =
        new Expr.Compare(Expr.Comparison.EQUAL, new Expr.Column(0, INT), new Expr.Column(1, INT));
    assertThat(CPU.filter(equal).apply(projected).rows()).isEqualTo(SIZE / 2);

    Expr smallOnly = watched(value -> value >= 900, table.expr(0));
    projected = CPU.project(List.of(table.expr(0), smallOnly)).apply(counted());
    Expr both = new Expr.And(below(table.expr(0), 900), below(new Expr.Column(1, INT), 5));
    assertThat(CPU.filter(both).apply(projected).rows()).isEqualTo(5);
  }

  @Test
  void evaluatesOnceForEachDictionaryEntry() {
    Vector entries = column(INT, 3, entry -> entry * 10);
    int[] ids = IntStream.range(0, 20_000).map(row -> row % 3).toArray();
    RowFunction.Compiled spark = row -> ++calls > 0 && !row.isNullAt(0) && row.getInt(0) == 10;
    Expr isTen =
        new Expr.Call(
            Builtin.OPAQUE, List.of(table.expr(0)), DataTypes.BooleanType, () -> spark, false);
    Evaluator filter = CPU.filter(isTen);
    List<List<Object>> passed = new ArrayList<>();
    new Table(new DictionaryVector(ids.length, ids, entries, null))
        .feed(chunk -> passed.addAll(Table.rows(filter.apply(chunk).toHost())));
    assertThat(passed).hasSize(6667).containsOnly(List.<Object>of(10));
    assertThat(calls).as("three entries and null").isEqualTo(4);
  }

  @Test
  void topNReadsNoPayloadOfRowsThatItTurnsAway() {
    TopN spec = new TopN(List.of(), List.of(new SortKey(0, true, true)), TopN.Ranking.RANK, 3);
    CPU.topN(table.types(), spec).add(counted());
    assertThat(rowsRead[1]).isEqualTo(3);
  }
}
