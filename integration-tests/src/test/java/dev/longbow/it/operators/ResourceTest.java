package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators spill in place of failing, and leave nothing behind however their tasks end. */
class ResourceTest {
  private static final String SORT =
      "select a.*, b.id from t a join u b on a.k = b.k order by a.s, a.id, b.id";

  private final SparkSession spark = EdgeTables.session();

  @BeforeEach
  void starve() {
    spark.conf().set("spark.longbow.operatorMemory", "32k");
  }

  @AfterEach
  void nothingIsLeft() throws InterruptedException {
    Leftovers.awaitNone();
  }

  @Test
  void sortSpills() {
    assertThat(Outcome.agreed(spark, SORT).metric("LongbowSort", "spillSize")).isPositive();
  }

  @Test
  void sortMergesManyRunsInSeveralPassesAndKeepsTiesInOrder() {
    spark.conf().set("spark.longbow.operatorMemory", "1k");
    Outcome outcome =
        Outcome.of(
            spark,
            "select /*+ coalesce(1) */ a.id, a.g from t a, u b where a.g = b.g and b.id < 400",
            true);
    List<Row> expected =
        outcome.rows().stream().sorted(Comparator.comparing(row -> row.getShort(1))).toList();
    Outcome sorted =
        Outcome.of(
            spark,
            "select * from (select /*+ coalesce(1) */ a.id, a.g from t a, u b where a.g = b.g and b.id < 400) sort by g",
            true);
    assertThat(sorted.rows().equals(expected)).isTrue();
    assertThat(sorted.metric("LongbowSort", "spillSize")).isPositive();
  }

  @Test
  void aggregateSpills() {
    Outcome outcome =
        Outcome.agreed(
            spark, "select k, s, count(*), sum(w), avg(m), max(c), stddev(y) from t group by k, s");
    assertThat(outcome.metric("LongbowAggregate", "spillSize")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "full", "left semi", "left anti"})
  void joinSpillsEvenWhereOneKeyHoldsMostRows(String type) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    String skewed = "(select id, s, if(id % 4 = 0, k, 7) h from t where id < 5000)";
    String other = "(select id, s, if(id % 500 = 1, 7, k) h from t)";
    for (String[] sides : new String[][] {{skewed, other}, {other, skewed}}) {
      String columns = type.contains(" ") ? "a.id, a.s" : "a.id, b.id, a.s, b.s";
      Outcome outcome =
          Outcome.agreed(
              spark,
              "select %s from %s a %s join %s b on a.h = b.h and a.s < b.s"
                  .formatted(columns, sides[0], type, sides[1]));
      assertThat(outcome.metric("LongbowShuffledJoin", "spillSize")).isPositive();
    }
  }

  @Test
  void aLimitStopsASpilledSortEarly() {
    assertThat(spark.sql(SORT).javaRDD().take(3)).hasSize(3);
  }

  @Test
  void aTaskFailsAfterSpilling() {
    String sql = "select * from (select *, 1 / (id - 5900) q from t) sort by q";
    assertThat(Outcome.agreed(spark, sql).error()).isEqualTo("DIVIDE_BY_ZERO");
  }

  @Test
  void aCancelledQueryStopsInsideAnExplodingJoin() throws InterruptedException {

    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "1g");
    CompletableFuture<List<Row>> endless =
        CompletableFuture.supplyAsync(
            () ->
                spark
                    .sql(
                        "select a.id, b.id, c.id from t a, t b, t c where a.b = b.b and a.b = c.b sort by a.k")
                    .javaRDD()
                    .take(1),
            task -> new Thread(task).start());
    while (Leftovers.list().size() < 3 && !endless.isDone()) {
      Thread.sleep(20);
    }
    spark.sparkContext().cancelAllJobs();
    assertThatThrownBy(endless::join).hasMessageContaining("cancelled");
  }
}
