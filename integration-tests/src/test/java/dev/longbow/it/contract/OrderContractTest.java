package dev.longbow.it.contract;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.vector.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;

/** The sorter and top-N. Rows are numbered, so the order of ties is checked too. */
class OrderContractTest {
  private static void checkSort(Backend backend, Rows input, List<SortKey> order) {
    Rows expected =
        new Rows(input.types(), input.rows().stream().sorted(Reference.ordering(order)).toList());
    Checks.inOrder(
        expected.plain(),
        input.into(backend, input.types(), backend.sorter(input.types(), order)),
        order + " of " + input.types());
  }

  private static void checkTopN(Backend backend, Rows input, TopN spec) {
    Comparator<Object[]> ordering = Reference.ordering(spec.order());
    List<Object[]> expected = new ArrayList<>();
    for (List<Object[]> group : Reference.groups(input, spec.groups())) {
      group.sort(ordering);
      int rank = 0;
      for (int row = 0; row < group.size(); row++) {
        if (row == 0
            || spec.ranking() == TopN.Ranking.ROW_NUMBER
            || ordering.compare(group.get(row - 1), group.get(row)) != 0) {
          rank = spec.ranking() == TopN.Ranking.DENSE_RANK ? rank + 1 : row + 1;
        }
        if (rank <= spec.limit()) {
          expected.add(group.get(row));
        }
      }
    }
    Checks.anyOrder(
        new Rows(input.types(), expected).plain(),
        input.into(backend, input.types(), backend.topN(input.types(), spec)),
        spec + " of " + input.types());
  }

  private static List<SortKey> directions(int column) {
    return IntStream.range(0, 4).mapToObj(i -> new SortKey(column, i < 2, i % 2 == 0)).toList();
  }

  @OnEachBackend
  void ordersByEveryKeyTypeInEveryDirection(Backend backend) {
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows input = Rows.random(List.of(type, BooleanType), 200, 1).numbered();
      for (SortKey key : directions(0)) {
        checkSort(backend, input, List.of(key));
        checkSort(backend, input.where(row -> row[0] != null), List.of(key));
        for (TopN.Ranking ranking : TopN.Ranking.values()) {
          checkTopN(backend, input, new TopN(List.of(), List.of(key), ranking, 40));
          checkTopN(backend, input, new TopN(List.of(1), List.of(key), ranking, 3));
        }
      }
    }
  }

  @OnEachBackend
  void ordersByRandomKeys(Backend backend) {
    List<DataType> types = Checks.held(backend, Values.KEY_TYPES);
    Random random = new Random(2);
    for (int seed = 0; seed < 60; seed++) {
      Rows input =
          Rows.random(random.ints(5, 0, types.size()).mapToObj(types::get).toList(), 300, seed)
              .numbered();
      List<SortKey> order =
          IntStream.range(0, 1 + random.nextInt(3))
              .mapToObj(column -> directions(column).get(random.nextInt(4)))
              .toList();
      checkSort(backend, input, order);
      checkTopN(
          backend,
          input,
          new TopN(
              List.of(4, 3).subList(0, random.nextInt(3)),
              order,
              TopN.Ranking.values()[seed % 3],
              List.of(1, 2, 7, Integer.MAX_VALUE).get(random.nextInt(4))));
    }
  }

  @OnEachBackend
  void settlesManyShortTiesOfWideKeys(Backend backend) {
    Random random = new Random(3);
    long[] keys = random.longs(400).toArray();
    Rows input =
        Rows.random(List.of(LongType, DoubleType), 5000, 3)
            .with(LongType, row -> keys[random.nextInt(keys.length)] ^ random.nextInt(2))
            .numbered();
    for (SortKey second : directions(0)) {
      checkSort(backend, input, List.of(directions(2).get(2), second, new SortKey(1, true, false)));
    }
  }

  @OnEachBackend
  void carriesEveryTypeAtEveryLength(Backend backend) {
    for (int length : Rows.LENGTHS) {
      Rows input = Rows.random(Checks.held(backend, Values.ALL_TYPES), length, length);
      List<SortKey> order = List.of(new SortKey(3, false, false));
      checkSort(backend, input, order);
      checkTopN(backend, input, new TopN(List.of(0), order, TopN.Ranking.ROW_NUMBER, 5));
    }
  }

  @OnEachBackend
  void keepsTheRightRowsOfLongInputs(Backend backend) {
    // In one direction every row beats those before it; in the other none does.
    Rows input =
        Rows.generate(
                List.of(IntegerType, LongType), 20_000, row -> new Object[] {row % 13, row / 40L})
            .numbered();
    for (boolean ascending : List.of(true, false)) {
      List<SortKey> order = List.of(new SortKey(1, ascending, true));
      checkSort(backend, input, order);
      for (TopN.Ranking ranking : TopN.Ranking.values()) {
        checkTopN(backend, input, new TopN(List.of(0), order, ranking, 5));
        checkTopN(backend, input, new TopN(List.of(), order, ranking, 50));
      }
    }
  }
}
