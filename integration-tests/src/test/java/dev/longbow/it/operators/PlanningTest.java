package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.longbow.core.backend.BackendProvider;
import dev.longbow.it.Sessions;
import dev.longbow.rules.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operators beside Spark's own planning: adaptive execution, pruning, settings. */
class PlanningTest {
  private static final String STAR =
      "select u.c, sum(t.m) v from t join u on t.k = u.id where u.b group by u.c order by v, u.c";

  private final SparkSession spark = EdgeTables.session();

  @Test
  void aSmallStarQueryNeedsOneShuffleAndNoBroadcast() {
    assertThat(Outcome.agreed(spark, STAR).names())
        .containsOnlyOnce("LongbowExchange", "LongbowBroadcastJoin", "LongbowSort")
        .doesNotContain("BroadcastExchange", "Exchange");
  }

  @Test
  void aLargeResultIsStillSortedInParallel() {
    String sql =
        "select a.id p, b.id q, count(*) from t a join u b on a.g = b.g group by p, q order by p, q";
    Outcome outcome = Outcome.of(spark, sql, true);
    assertThat(outcome.names()).filteredOn("LongbowExchange"::equals).hasSize(2);
  }

  @Test
  void aJoinsKeysSkipBatchesOfTheProbeSide() {
    Outcome outcome =
        Outcome.agreed(spark, "select count(t.s) from t join u on t.id = u.k where u.g = 1");
    assertThat(outcome.nodes().stream().filter(node -> node.nodeName().endsWith("/t")))
        .singleElement()
        .satisfies(
            scan -> assertThat(scan.metrics().apply("numOutputRows").value()).isEqualTo(1500));
  }

  @Test
  void dynamicPartitionPruningStillWorks(@TempDir Path directory) {
    spark.table("t").write().partitionBy("g").parquet(directory.resolve("p").toString());
    spark.read().parquet(directory.resolve("p").toString()).createOrReplaceTempView("p");
    Outcome outcome =
        Outcome.agreed(
            spark,
            "select /*+ broadcast(u) */ count(p.s) from p join u on p.g = u.id where u.id < 2 and u.k + 1 > 0");
    assertThat(outcome.names()).contains("LongbowBroadcastJoin", "SubqueryBroadcast");
    assertThat(outcome.metric("Scan parquet ", "numPartitions")).isBetween(1L, 2L);
  }

  @Test
  void adaptiveExecutionSwitchesToABroadcast() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "40k");
    assertThat(Outcome.agreed(spark, STAR).names())
        .contains("LongbowBroadcastJoin", "LongbowExchange")
        .doesNotContain("BroadcastExchange");
    spark.conf().set(Settings.Operator.LOCAL_BUILD.setting().key(), false);
    assertThat(Outcome.agreed(spark, STAR).names())
        .contains("LongbowBroadcastJoin", "BroadcastExchange");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t join few",
        "few join t",
        "t left join few",
        "few right join t",
        "t anti join few"
      })
  void aLargeSideIsNotShuffledIfTheOtherTurnsOutSmall(String join) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark.sql("create temporary view few as select id j, c, rec r from u where b");
    String sql = "select * from " + join + " on k = j";
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "100k");
    assertThat(Outcome.agreed(spark, sql).names())
        .containsOnlyOnce("LongbowBroadcastJoin", "LongbowExchange");

    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "2k");
    assertThat(Outcome.agreed(spark, sql).names())
        .contains("LongbowShuffledJoin")
        .doesNotContain("LongbowWait");

    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "100k");
    spark.conf().set(Settings.Operator.SMALL_SIDE_FIRST.setting().key(), false);
    assertThat(Outcome.agreed(spark, sql).names()).filteredOn("LongbowExchange"::equals).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "e", "t where id < 0"})
  void aTotalNeedsNoShuffleAndIsTheSameHoweverItIsRead(String rows) {
    String sql =
        "select count(*), sum(m) + 1, avg(w), max(d), min(day), (select max(k) from u) from "
            + rows;
    Outcome collected = Outcome.agreed(spark, sql);
    assertThat(collected.names())
        .contains("LongbowTotal")
        .doesNotContain("LongbowExchange", "Exchange");
    assertThat(spark.sql(sql).toLocalIterator())
        .toIterable()
        .containsExactlyElementsOf(collected.rows());
    assertThat(spark.sql(sql).takeAsList(3)).isEqualTo(collected.rows());
    assertThat(spark.sql(sql).localCheckpoint().collectAsList()).isEqualTo(collected.rows());
  }

  @Test
  void adaptiveExecutionSplitsSkew() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1k");
    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "2");
    spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "1k");
    String skewed =
        "(select id, s, if(id % 9 = 0, k, 7) h from t union all select id, s, 7 from t)";
    Outcome outcome =
        Outcome.agreed(
            spark, "select a.id, a.s, u.c from " + skewed + " a left join u on a.h = u.k");
    assertThat(outcome.names()).contains("LongbowShuffledJoin");
    assertThat(outcome.metric("AQEShuffleRead", "numSkewedPartitions")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200, 333})
  void anyNumberOfShufflePartitionsWorks(int partitions) {
    spark.conf().set("spark.sql.shuffle.partitions", partitions);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    String sql =
        "select t.id, u.id, t.arr from t join u on t.k = u.k order by t.s desc, t.w, t.id, u.id";
    assertThat(Outcome.agreed(spark, sql).names())
        .contains("LongbowShuffledJoin", "LongbowSort")
        .doesNotContain("Exchange");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet"})
  void operatorsTakeTheBatchesOfSparksOwnScans(String format, @TempDir Path directory) {
    spark.conf().set("spark.longbow.parquet.enabled", false);
    spark.table("t").write().format(format).save(directory.resolve("p").toString());
    spark
        .read()
        .format(format)
        .load(directory.resolve("p").toString())
        .createOrReplaceTempView("p");
    assertThat(Outcome.agreed(spark, "select * from p where k < 300 order by s, id").names())
        .contains("LongbowFilter", "LongbowSort");
    assertThat(Outcome.agreed(spark, "select k + 1 from p where k < 300").names())
        .noneMatch(name -> name.startsWith("Longbow"));
  }

  @Test
  void aJoinAgainstNoRowsComputesNoKey() {
    String sql = "select count(e.id), count(*) from t left join e on int(t.s) = e.k";
    assertThat(Outcome.agreed(EdgeTables.session(), sql).error()).isEmpty();
  }

  @Test
  void aTotalIsKeptForASecondAction(@TempDir Path directory) throws IOException {
    SparkSession session = EdgeTables.session();
    Path path = directory.resolve("ids");
    session.range(10).write().format("longbow").save(path.toString());
    Dataset<Row> total =
        session.read().format("longbow").load(path.toString()).selectExpr("sum(id)");
    assertThat(total.collectAsList()).containsExactly(RowFactory.create(45L));
    assertThat(total.queryExecution().executedPlan().toString()).contains("LongbowTotal");
    FileUtils.deleteDirectory(path.toFile());
    assertThat(total.collectAsList()).containsExactly(RowFactory.create(45L));
  }

  @Test
  void aTotalFailsAsATaskWould() {
    SparkSession session = EdgeTables.session();
    String sql = "select timestamp_seconds(max(l)) from t";
    Throwable ours = catchThrowable(() -> session.sql(sql).collectAsList());
    session.conf().set("spark.longbow.enabled", false);
    assertThatThrownBy(() -> session.sql(sql).collectAsList()).hasSameClassAs(ours);
  }

  @Test
  void anAggregateOfFewColumnsJoinsSparksSplits(@TempDir Path directory) {
    spark.table("t").repartition(24).write().parquet(directory.resolve("p").toString());
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1m");
    spark.read().parquet(directory.resolve("p").toString()).createOrReplaceTempView("p");
    assertThat(Outcome.agreed(spark, "select sum(k) from p").metric("LongbowAggregate", "cpuTasks"))
        .isBetween(3L, 8L);
    assertThat(
            Outcome.agreed(spark, "select k from p where k > 5")
                .metric("LongbowFilter", "cpuTasks"))
        .isEqualTo(24);
  }

  @Test
  void anAggregateOfTinyFilesJoinsSparksSplits(@TempDir Path directory) {
    spark.range(2400).repartition(24).write().parquet(directory.resolve("p").toString());
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1m");
    spark.read().parquet(directory.resolve("p").toString()).createOrReplaceTempView("p");
    assertThat(
            Outcome.agreed(spark, "select sum(id) from p").metric("LongbowAggregate", "cpuTasks"))
        .isBetween(3L, 8L);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 12_000})
  void aResultIsCollectedAsBatches(int rows) {
    String sql = "select * from t where id < " + rows;
    Outcome outcome = Outcome.agreed(spark, sql);
    assertThat(outcome.names()).contains("LongbowCollect");
    assertThat(spark.sql(sql).toLocalIterator()).toIterable().hasSize(rows);
  }

  @Test
  void aResultPastSparksLimitIsRefusedThoughItsBatchesAreSmall() {
    SparkConf conf = spark.sparkContext().conf();
    conf.set("spark.driver.maxResultSize", "20k");
    try {
      assertThatThrownBy(() -> spark.sql("select id from t where id > 5").collect())
          .hasMessageContaining("spark.driver.maxResultSize");
    } finally {
      conf.remove("spark.driver.maxResultSize");
    }
  }

  @Test
  void dynamicPruningSharesTheJoinsBroadcastWithoutAdaptiveExecution(@TempDir Path directory) {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.table("t").select("id", "g").write().partitionBy("g").parquet(directory + "/p");
    spark.read().parquet(directory + "/p").createOrReplaceTempView("p");
    String sql = "select /*+ broadcast(u) */ p.id from p join u on p.g = u.k where u.id % 2 = 1";
    assertThat(Outcome.agreed(spark, sql).names()).contains("ReusedExchange");
  }

  @Test
  void droppingDuplicatesKeepsTheFirstRowOfASort() {
    spark
        .table("t")
        .drop("kv")
        .coalesce(1)
        .sortWithinPartitions("k", "id")
        .dropDuplicates("k")
        .createOrReplaceTempView("firsts");
    assertThat(Outcome.agreed(spark, "select * from firsts").names()).contains("LongbowAggregate");
  }

  @Test
  void cachesAndUserFunctionsGiveTheSameRows() {
    spark
        .udf()
        .register(
            "twice",
            (UDF1<Integer, Integer>) value -> value == null ? 0 : 2 * value,
            DataTypes.IntegerType);
    Dataset<Row> cached = spark.sql("select g, k, count(*) n from t group by g, k").cache();
    try {
      cached.createOrReplaceTempView("cached");
      assertThat(Outcome.agreed(spark, "select g, sum(n) from cached group by g").names())
          .contains("LongbowAggregate");
      Outcome.agreed(spark, "select g, sum(twice(k)) from t where twice(k) > 9 group by g");
    } finally {
      cached.unpersist(true);
    }
  }

  @Test
  void varianceHasSparksLastDigits() {
    String sql = "select k, var_samp(y), stddev_pop(i) from t group by k order by k";
    assertThat(Outcome.of(spark, sql, true).rows()).isEqualTo(Outcome.of(spark, sql, false).rows());
  }

  @Test
  void scalarSubqueriesOverTheSameRowsShareAScan() {
    String sql =
        "select (select count(*) from t where k < 99), (select avg(m) from t where k < 99),"
            + " (select max(d) from t where k < 99), (select max(d) from t where k < 98)";
    Outcome merged = Outcome.of(spark, sql, true);
    assertThat(
            merged.nodes().stream()
                .filter(node -> node.nodeName().endsWith("/t"))
                .map(SparkPlan::id)
                .distinct())
        .hasSize(2);
    Row apart =
        spark
            .sql(
                "select count(*), avg(m), max(d), max(d) filter (where k < 98) from t where k < 99")
            .first();
    assertThat(merged.rows()).containsExactly(apart);
  }

  @Test
  void eachKindOfOperatorCanBeSwitchedOff() {
    spark.conf().set(Settings.Operator.AGGREGATE.setting().key(), false);
    assertThat(Outcome.agreed(spark, STAR).names())
        .contains("LongbowBroadcastJoin")
        .doesNotContain("LongbowAggregate");
    assertThat(spark.sql("explain " + STAR).first().getString(0))
        .contains("spark.longbow.aggregate.enabled is false");
  }

  @Test
  void askingForAGpuThatIsNotThereSaysWhatIsMissing() {
    Optional<String> obstacle =
        ServiceLoader.load(BackendProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(provider -> provider.name().equals("gpu"))
            .findFirst()
            .orElseThrow()
            .whyUnavailable();
    assumeTrue(obstacle.isPresent(), "this machine has a GPU");
    assertThat(Outcome.agreed(spark, STAR).metric("LongbowAggregate", "cpuTasks")).isPositive();
    spark.conf().set("spark.longbow.backend", "gpu");
    assertThatThrownBy(() -> spark.sql(STAR).collect()).hasMessageContaining(obstacle.get());
  }

  @Test
  void aMistypedSettingIsNamed() {
    spark.conf().set("spark.longbow.backend", "tpu");
    assertThatThrownBy(() -> spark.sql(STAR).collect())
        .hasMessageContaining("spark.longbow.backend must be one of [auto, gpu, cpu]");
  }

  @Test
  void theSettingsPageListsEverySetting() throws IOException {
    String table =
        Settings.all().stream()
            .map(
                each ->
                    "| `%s` | `%s` | %s |\n"
                        .formatted(each.key(), each.defaultValue(), each.meaning()))
            .collect(Collectors.joining());
    assertThat(Files.readString(Sessions.ROOT.resolve("docs/settings.md"))).contains(table);
  }
}
