package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.LONG;
import static dev.longbow.cpu.Table.STRING;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grouping as keys move between an array, a hash table and value numbers. */
class GroupingTest {
  private static final int SIZE = 60_000;

  private final Random random = new Random(3);

  /** Checks each group's row count and last row, which takes the chosen rows through rewrites. */
  private static void check(Vector... keys) {
    int size = keys[0].size();
    List<Vector> columns = new ArrayList<>(List.of(keys));
    columns.add(Table.rowNumbers(size));
    Table table = new Table(columns);
    List<Integer> last = List.of(keys.length, keys.length);
    List<AggregateCall> calls =
        List.of(
            new AggregateCall(AggregateCall.Kind.COUNT, List.of(), List.of(LONG), null),
            new AggregateCall(AggregateCall.Kind.MAX_BY, last, List.of(INT, INT), null));
    Map<List<Object>, List<Object>> expected = new HashMap<>();
    for (List<Object> row : table.rows()) {
      List<Object> key = row.subList(0, keys.length);
      long count = expected.containsKey(key) ? (long) expected.get(key).get(0) : 0;
      expected.put(key, List.of(count + 1, row.get(keys.length), row.get(keys.length)));
    }
    List<Integer> ordinals = IntStream.range(0, keys.length).boxed().toList();
    for (List<Object> row : table.through(CPU.aggregator(table.types(), ordinals, calls))) {
      assertEquals(
          expected.remove(row.subList(0, keys.length)), row.subList(keys.length, row.size()));
    }
    assertThat(expected).isEmpty();
  }

  @Test
  void rangesThatCreepUpAndDown() {
    check(column(LONG, SIZE, row -> Long.MAX_VALUE - SIZE + row / 3 * 3));
    check(column(INT, SIZE, row -> Integer.MIN_VALUE + (SIZE - row) / 2));
    check(
        column(INT, SIZE, row -> row / 100),
        column(INT, SIZE, row -> -random.nextInt(1 + row / 999)));
  }

  @Test
  void outliersAndNullsThatComeLate() {
    check(column(LONG, SIZE, row -> row == SIZE / 2 ? 1L << 32 : row % 7000L));
    check(column(INT, SIZE, row -> row > SIZE / 2 && row % 9 == 0 ? null : row % 7000));
    check(column(INT, SIZE, row -> row < SIZE / 2 ? null : row % 10));
    check(column(INT, SIZE, row -> row % 2 == 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE));
  }

  @Test
  void aRangeThatFillsUpUntilAnArrayPays() {
    check(column(INT, SIZE, row -> random.nextInt(100_000)));
  }

  @Test
  void enoughKeysForSomeToShareTheirHash() {
    long[] keys = random.longs(300_000).toArray();
    check(column(LONG, 400_000, row -> keys[row % keys.length]));
    check(column(STRING, 400_000, row -> Long.toString(keys[row % keys.length], 36)));
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 8, 15, 16, 40, 300})
  void stringsThatOutgrowOneWordAndThenTwo(int longest) {
    IntFunction<Object> text =
        row -> {
          String zeros = "\0".repeat(random.nextInt(1 + longest * (row + 5000) / SIZE));
          return row % 50 == 0 ? null : row % 3 == 0 ? zeros : zeros + random.nextInt(3);
        };
    check(column(STRING, SIZE, text));
    check(column(STRING, SIZE, text), column(INT, SIZE, row -> row % 3));
  }

  @Test
  void dictionariesThatChangeBetweenBatches() {
    AggregateCall count =
        new AggregateCall(AggregateCall.Kind.COUNT, List.of(), List.of(LONG), null);
    Accumulator aggregator = CPU.aggregator(List.of(STRING), List.of(0), List.of(count));
    int[] ids = {0, 1, 2, 2, 0, 0};
    boolean[] nulls = {false, false, false, false, false, true};
    for (List<String> entries : List.of(List.of("a", "b", "c"), List.of("c", "c", "d"))) {
      aggregator.add(
          new Table(new DictionaryVector(6, ids, column(STRING, 3, entries::get), nulls)).whole());
    }
    assertThat(Table.rows(aggregator.drain()))
        .containsExactlyInAnyOrder(
            List.of("a", 2L),
            List.of("b", 1L),
            List.of("c", 5L),
            List.of("d", 2L),
            Arrays.asList(null, 2L));
  }
}
