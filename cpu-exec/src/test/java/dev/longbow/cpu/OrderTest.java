package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.INT;
import static dev.longbow.cpu.Table.LONG;
import static dev.longbow.cpu.Table.STRING;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sorting and top-N, on either side of the sizes and key widths where their methods change. */
class OrderTest {
  private static final SortKey FIRST_UP = new SortKey(0, true, true);
  private static final SortKey SECOND_DOWN = new SortKey(1, false, false);

  private final Random random = new Random(5);

  private static void checkSort(Vector first, Vector second) {
    Table table = new Table(first, second, Table.rowNumbers(first.size()));
    List<List<Object>> rows = table.rows();
    for (List<SortKey> order :
        List.of(List.of(FIRST_UP, SECOND_DOWN), List.of(new SortKey(0, false, true)))) {
      assertIterableEquals(
          table.sorted(order).stream().map(rows::get).toList(),
          table.through(CPU.sorter(table.types(), order)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 6, 7, 95, 96, 5000, 140_000})
  void sortsAnyNumberOfRows(int size) {
    checkSort(
        column(INT, size, row -> row % 4 == 0 ? random.nextInt(5000) : 7),
        column(INT, size, row -> random.nextInt(1 << 20) - 9));
  }

  @Test
  void sortsKeysThatFitTheWordOrJustDoNot() {
    for (int bits = 47; bits <= 64; bits++) {
      int unused = 64 - bits;
      long[] high = random.longs(20).toArray();
      checkSort(
          column(LONG, 1000, row -> (high[row % 20] >> unused) ^ random.nextInt(4)),
          column(INT, 1000, row -> random.nextInt(4)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 1_000_000})
  void sortsStringsWithSharedPrefixes(int distinct) {
    String[] prefixes = {"", "\0", "é", "a".repeat(5), "a".repeat(8), "a".repeat(300)};
    IntFunction<Object> text =
        row ->
            row % 97 == 0
                ? null
                : prefixes[random.nextInt(6)] + (row % 5 == 0 ? "" : random.nextInt(distinct));
    checkSort(column(STRING, 30_000, text), column(STRING, 30_000, text));
  }

  private static void checkTop(Vector groups, Vector first, Vector second) {
    Table table = new Table(first, second, groups, Table.rowNumbers(groups.size()));
    SortKey byGroup = new SortKey(2, true, true);
    for (List<SortKey> order : List.of(List.of(FIRST_UP), List.of(FIRST_UP, SECOND_DOWN))) {
      List<Integer> sorted =
          table.sorted(Stream.concat(Stream.of(byGroup), order.stream()).toList());
      for (TopN.Ranking ranking : TopN.Ranking.values()) {
        int[] ranks =
            ranks(sorted, table.comparator(List.of(byGroup)), table.comparator(order), ranking);
        for (int limit : new int[] {1, 3, 16, 17, 200}) {
          Accumulator top = CPU.topN(table.types(), new TopN(List.of(2), order, ranking, limit));
          assertArrayEquals(
              IntStream.range(0, ranks.length).filter(row -> ranks[row] <= limit).toArray(),
              table.through(top).stream().mapToInt(row -> (int) row.get(3)).sorted().toArray(),
              ranking + " within " + limit + " by " + order);
        }
      }
    }
  }

  private static int[] ranks(
      List<Integer> sorted,
      Comparator<Integer> groups,
      Comparator<Integer> order,
      TopN.Ranking ranking) {
    int[] ranks = new int[sorted.size()];
    int start = 0;
    for (int at = 0; at < ranks.length; at++) {
      int row = sorted.get(at);
      int before = sorted.get(Math.max(0, at - 1));
      start = groups.compare(before, row) == 0 ? start : at;
      if (at == start || ranking == TopN.Ranking.ROW_NUMBER) {
        ranks[row] = at - start + 1;
      } else if (order.compare(before, row) == 0) {
        ranks[row] = ranks[before];
      } else {
        ranks[row] = ranking == TopN.Ranking.RANK ? at - start + 1 : ranks[before] + 1;
      }
    }
    return ranks;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 5000})
  void keepsTheBestThroughManyPrunings(int groupCount) {
    int size = 40_000;
    Vector groups = column(INT, size, row -> random.nextInt(groupCount));
    Vector second = column(INT, size, row -> random.nextInt(300));
    Long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE, 0L, null};
    checkTop(groups, column(INT, size, row -> (size - row) / 7), second);
    checkTop(
        groups,
        column(LONG, size, row -> extremes[random.nextInt(row < size / 2 ? 3 : 4)]),
        second);
    checkTop(groups, column(STRING, size, row -> "one prefix " + random.nextInt(500)), second);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100})
  void holdsLittleWhenEveryRowBeatsThoseBefore(int limit) {
    Table table = new Table(column(INT, 300_000, row -> 0), Table.rowNumbers(300_000));
    TopN spec = new TopN(List.of(), List.of(FIRST_UP, SECOND_DOWN), TopN.Ranking.ROW_NUMBER, limit);
    Accumulator top = CPU.topN(table.types(), spec);
    table.feed(top::add);
    assertThat(top.sizeInBytes()).isLessThan(1 << 20);
    assertThat(Table.rows(top.drain())).hasSize(limit).contains(List.<Object>of(0, 299_999));
  }
}
