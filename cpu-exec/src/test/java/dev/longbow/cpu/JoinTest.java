package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.LONG;
import static dev.longbow.cpu.Table.STRING;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on each kind of lookup, and the bounds on their chunks. */
class JoinTest {
  private final Random random = new Random(4);

  private static JoinTable.Prober prober(Table build, Table probe, Expr condition) {
    JoinTable.Builder builder = CPU.joinTable(build.types(), List.of(0));
    build.feed(builder::add);
    return builder.finish().prober(probe.types(), List.of(0), condition, false);
  }

  private static void check(Vector buildKeys, Vector probeKeys) {
    Table build = new Table(buildKeys, Table.rowNumbers(buildKeys.size()));
    Table probe = new Table(probeKeys);
    Map<Object, List<List<Object>>> byKey = new HashMap<>();
    build
        .rows()
        .forEach(row -> byKey.computeIfAbsent(row.get(0), key -> new ArrayList<>()).add(row));
    byKey.remove(null);
    JoinTable.Prober prober = prober(build, probe, null);
    for (boolean outer : new boolean[] {false, true}) {
      List<List<Object>> unmatched = outer ? List.of(Arrays.asList(null, null)) : List.of();
      List<List<Object>> expected = new ArrayList<>();
      for (List<Object> row : probe.rows()) {
        for (List<Object> match : byKey.getOrDefault(row.get(0), unmatched)) {
          expected.add(Arrays.asList(row.get(0), match.get(0), match.get(1)));
        }
      }
      List<List<Object>> pairs = new ArrayList<>();
      probe.feed(chunk -> pairs.addAll(Table.rows(prober.pairs(chunk, outer))));
      assertIterableEquals(expected, pairs);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 63, 64, (1 << 19) - 2, 1 << 19, (1 << 22) - 1, 1 << 22, 1L << 32})
  void keysJustInsideAndOutsideEachRange(long span) {
    for (long min : new long[] {Long.MIN_VALUE, -5, Long.MAX_VALUE - span}) {
      long[] near = {min, min + span, min - 1, min + 1, min + span + 1, min + (1L << 32), ~min};
      check(column(LONG, 2, row -> near[1 - row]), column(LONG, near.length, row -> near[row]));
      check(
          column(INT, 2, row -> (int) near[row]), column(INT, near.length, row -> (int) near[row]));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 0x9E3779B97F4A7C15L})
  void duplicatesAndNullsThatSpanChunks(long spread) {
    IntFunction<Object> key = row -> row % 11 == 0 ? null : random.nextInt(3000) * spread;
    check(column(LONG, 9000, key), column(LONG, 9000, key));
    check(column(LONG, 9000, row -> row / 5000 * spread), column(LONG, 6, row -> row % 3 * spread));
  }

  @Test
  void keysThatOnlyShareAHashDoNotMatch() {
    long[] keys = random.longs(400_000).toArray();
    check(
        column(LONG, 200_000, row -> keys[row]), column(LONG, 220_000, row -> keys[180_000 + row]));
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 40_000})
  void stringsStoredAsValueNumbersOrFlat(int distinct) {
    check(
        column(STRING, 40_000, row -> row % 77 == 0 ? null : "key " + row % distinct),
        column(STRING, 150, row -> "key " + row));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void chunksOfLongStringsAreBoundedInBytes(boolean onBuildSide) {
    Table wide = new Table(column(INT, 1, row -> 0), column(STRING, 1, row -> "x".repeat(1 << 20)));
    Table many = new Table(column(INT, 5000, row -> 0));
    Table probe = onBuildSide ? many : wide;
    ChunkStream pairs = prober(onBuildSide ? wide : many, probe, null).pairs(probe.whole(), false);
    int total = 0;
    for (Chunk chunk = pairs.next(); chunk != null; chunk = pairs.next()) {
      assertThat(chunk.rows()).isLessThan(16);
      total += chunk.rows();
    }
    assertThat(total).isEqualTo(5000);
  }

  @Test
  void aSemiJoinStopsAtItsFirstMatch() {
    Table build = new Table(column(INT, 100, row -> 0), Table.rowNumbers(100));
    Table probe = new Table(column(INT, 3, row -> row % 2));
    Expr condition =
        Table.call(
            Builtin.OPAQUE,
            DataTypes.BooleanType,
            row -> row.getInt(0) <= 6 ? row.getInt(0) == 6 : fail("Evaluated past the match"),
            new Expr.Column(2, INT));
    assertThat(prober(build, probe, condition).matching(probe.whole()).rows()).isEqualTo(2);
  }
}
