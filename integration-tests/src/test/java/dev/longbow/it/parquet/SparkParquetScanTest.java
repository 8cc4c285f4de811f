package dev.longbow.it.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.vector.SparkBatch;
import dev.longbow.it.Sessions;
import dev.longbow.it.operators.Outcome;
import dev.longbow.rules.Explanation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.crypto.keytools.KmsClient;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;
import org.apache.spark.SparkThrowable;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

/** Unchanged {@code format("parquet")} jobs, with the plugin and without it. */
class SparkParquetScanTest {
  private static final String ENABLED = "spark.longbow.enabled";

  @TempDir Path directory;
  private final SparkSession spark = Sessions.fresh();

  private String path(String name) {
    return directory.resolve(name).toString();
  }

  private Dataset<Row> write(String name, String query) {
    spark.sql(query).coalesce(1).write().mode("append").parquet(path(name));
    return spark.read().parquet(path(name));
  }

  private <T> T withoutLongbow(Supplier<T> action) {
    spark.conf().set(ENABLED, false);
    try {
      return action.get();
    } finally {
      spark.conf().unset(ENABLED);
    }
  }

  private static List<String> sorted(Dataset<Row> query) {
    return Cells.of(query).stream().map(Object::toString).sorted().toList();
  }

  /** Returns the query as it ran with the plugin. */
  private Dataset<Row> assertSameRows(Dataset<Row> query) {
    Dataset<Row> ours = query.select("*");
    assertEquals(withoutLongbow(() -> sorted(query.select("*"))), sorted(ours));
    return ours;
  }

  private void assertSameError(Dataset<Row> query) {
    Supplier<String> condition =
        () ->
            assertInstanceOf(
                    SparkThrowable.class, assertThrows(Exception.class, query.select("*")::collect))
                .getCondition();
    String expected = withoutLongbow(condition);
    assertNotNull(expected);
    assertEquals(expected, condition.get());
  }

  private static List<FileSourceScanExec> scans(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return scans(adaptive.executedPlan());
    }
    if (plan instanceof QueryStageExec stage) {
      return scans(stage.plan());
    }
    return plan instanceof FileSourceScanExec scan
        ? List.of(scan)
        : CollectionConverters.asJava(plan.children()).stream()
            .flatMap(child -> scans(child).stream())
            .toList();
  }

  private static FileSourceScanExec scan(Dataset<Row> query) {
    return scans(query.queryExecution().executedPlan()).get(0);
  }

  private static long metric(Dataset<Row> query, String name) {
    return scan(query).metrics().apply(name).value();
  }

  /** For each batch of the scan, whether Longbow decoded it. */
  private static Set<Boolean> decodedByLongbow(Dataset<Row> query) {
    Function<ColumnarBatch, Boolean> test = batch -> batch instanceof SparkBatch;
    RDD<ColumnarBatch> batches = scan(query.select("*")).executeColumnar();
    return Set.copyOf(batches.toJavaRDD().map(test).collect());
  }

  private static String plan(Dataset<Row> query) {
    return query.queryExecution().executedPlan().toString();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 101, 102, 103, 104, 105, 106, 107})
  void randomFilesReadAsWithSpark(int seed) throws IOException {
    Path file = new RandomTable(seed).write(spark, directory.resolve("t"));
    spark.conf().set("spark.sql.files.maxPartitionBytes", 50_000);
    Dataset<Row> table = spark.read().parquet(file.toString());
    assertEquals(Set.of(true), decodedByLongbow(table));
    assertSameRows(table.selectExpr("spark_partition_id()", "*"));
    // Spark's own skipping loses rows around NaN, so the reference reads everything.
    for (int column = 0; column < 7; column += 2) {
      String name = "c" + (column + seed) % 7;
      Object value = table.select(name).tail(1) instanceof Row[] last ? last[0].get(0) : null;
      Dataset<Row> query =
          table.where(column < 4 ? table.col(name).equalTo(value) : table.col(name).gt(value));
      spark.conf().set("spark.sql.parquet.filterPushdown", false);
      List<String> expected = withoutLongbow(() -> sorted(query.select("*")));
      spark.conf().unset("spark.sql.parquet.filterPushdown");
      assertEquals(expected, sorted(query.select("*")));
    }
  }

  @Test
  void eachSwitchLeavesTheScanToSpark() {
    Dataset<Row> table = write("t", "SELECT id FROM range(10)");
    assertTrue(plan(table.select("*")).contains("Format: LongbowParquet"));
    for (String key : List.of(ENABLED, "spark.longbow.parquet.enabled")) {
      spark.conf().set(key, false);
      assertFalse(plan(table.select("*")).contains("LongbowParquet"));
      spark.conf().unset(key);
    }
    for (String key :
        List.of(
            "spark.sql.parquet.fieldId.read.enabled",
            "spark.sql.parquet.int96TimestampConversion",
            "spark.sql.files.ignoreCorruptFiles")) {
      spark.conf().set(key, true);
      assertFalse(plan(table.select("*")).contains("LongbowParquet"), key);
      assertThat(
              new Explanation()
                  .generateExtendedInfo(table.select("*").queryExecution().executedPlan()))
          .contains("Left to Spark: Scan parquet (");
      spark.conf().unset(key);
    }
  }

  @Test
  void filesOfAnotherTypeGoToSparkWithinTheSameScan() {
    write("t", "SELECT 1 AS n, named_struct('a', 1, 'b', 2) AS s");
    write("t", "SELECT 2L AS N, named_struct('B', 3, 'a', 4) AS s, 'x' AS added");
    write("t", "SELECT 3L AS n, named_struct('z', 5) AS s");
    write("t", "SELECT 4L AS n");
    Dataset<Row> table =
        spark.read().schema("n bigint, s struct<a:int,b:int>, added string").parquet(path("t"));
    assertEquals(Set.of(true, false), decodedByLongbow(table));
    assertSameRows(table);
    assertSameRows(table.select("s.b"));
    assertSameRows(table.where("added IS NULL").groupBy("n").count());
  }

  @Test
  void errorsAreSparks() throws IOException {
    Dataset<Row> table = write("t", "SELECT id, repeat('ab', 9) || id AS text FROM range(5000)");
    assertSameError(spark.read().schema("text int").parquet(path("t")));
    Path file = Path.of(URI.create(table.inputFiles()[0]));
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 200, 300, (byte) -1);
    Files.write(file, bytes);
    assertSameError(table);
    Files.write(file, new byte[bytes.length]);
    assertSameError(table);
    Files.delete(file);
    assertSameError(table);
  }

  @Test
  void partitionsMetadataAndRowsWithoutCodegen() {
    spark
        .sql("SELECT id, nullif(id % 3, 0) AS p, 'a b/' || (id % 2) AS q FROM range(20)")
        .write()
        .partitionBy("p", "q")
        .parquet(path("odd #name%20"));
    Dataset<Row> table = spark.read().parquet(path("odd #name%20"));
    assertEquals(Set.of(true), decodedByLongbow(table));
    assertSameRows(table.selectExpr("*", "input_file_name()", "_metadata.file_size"));
    assertSameRows(table.selectExpr("id", "_metadata.row_index"));
    assertSameRows(table.where("p = 1 OR id = 2").groupBy("q").count());
    assertSameRows(table.groupBy().count());
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    assertTrue(plan(assertSameRows(table)).contains("LongbowParquet"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void dynamicPruningAndExchangeReuseStillWork(boolean adaptive) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    spark
        .sql("SELECT id, id % 10 AS p FROM range(0, 200, 1, 1)")
        .write()
        .partitionBy("p")
        .parquet(path("fact"));
    spark.read().parquet(path("fact")).createOrReplaceTempView("fact");
    write("dim", "SELECT id AS p, 'n' || id AS name FROM range(10)").createOrReplaceTempView("dim");
    Dataset<Row> pruned =
        assertSameRows(
            spark.sql(
                "SELECT /*+ BROADCAST(dim) */ id FROM fact JOIN dim USING (p) WHERE name = 'n3'"));
    assertTrue(plan(pruned).contains("LongbowParquet"));
    assertEquals(1, metric(pruned, "numFiles"));
    Dataset<Row> twice =
        assertSameRows(
            spark.sql(
                "WITH t AS (SELECT /*+ REPARTITION(2, id) */ id FROM fact)"
                    + " SELECT * FROM t UNION ALL SELECT * FROM t"));
    assertTrue(plan(twice).contains("ReusedExchange"), plan(twice));
  }

  @Test
  void aSmallJoinSideMayMixBothReaders() {
    write("fact", "SELECT id, id % 7 AS k FROM range(20000)").createOrReplaceTempView("fact");
    write("dim", "SELECT 1 AS k, 'narrow' AS name");
    write("dim", "SELECT id AS k, 'n' || id AS name FROM range(2, 5)");
    spark
        .read()
        .schema("k long, name string")
        .parquet(path("dim"))
        .selectExpr("*", "_metadata.file_name")
        .createOrReplaceTempView("dim");
    String join = " FROM fact JOIN dim USING (k) WHERE name <> 'n3'";
    assertSameRows(spark.sql("SELECT name, sum(id)" + join + " GROUP BY name"));
    assertSameRows(spark.sql("SELECT DISTINCT name, file_name" + join));
    assertSameRows(
        spark.sql(
            "SELECT DISTINCT name, f FROM (SELECT k, input_file_name() AS f FROM fact)"
                + " JOIN dim USING (k)"));
  }

  @Test
  void bucketedTablesKeepTheirBucketsAndOrder() {
    spark
        .sql("SELECT (id * 37) % 100 AS k, id FROM range(0, 300, 1, 1)")
        .write()
        .bucketBy(4, "k")
        .sortBy("k")
        .option("path", path("t"))
        .saveAsTable("parquet_buckets");
    try {
      spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
      Dataset<Row> join =
          assertSameRows(
              spark.sql(
                  "SELECT a.id, b.id FROM parquet_buckets a JOIN parquet_buckets b USING (k)"));
      assertFalse(plan(join).contains("Exchange"), plan(join));
    } finally {
      spark.sql("DROP TABLE parquet_buckets");
    }
  }

  @Test
  void operatorsTakeBatchesFromScansTooWideForGeneratedCode() {
    spark.conf().set("spark.sql.codegen.maxFields", 2);
    write("t", "SELECT id, id % 7 AS k, string(id % 3) AS s FROM range(5000)");
    write("one", "SELECT 1 AS id, 2 AS k, 3 AS s");
    // Spark's own reader takes this file, whose column is narrower.
    write("t", "SELECT 5000 AS id, 1L AS k, 'x' AS s");
    spark
        .read()
        .schema("id long, k long, s string")
        .parquet(path("t"))
        .createOrReplaceTempView("t");
    for (String sql :
        List.of(
            "SELECT DISTINCT *, _metadata.file_size FROM parquet.`" + path("one") + "`",
            "SELECT * FROM t WHERE id > (SELECT avg(id) FROM t)",
            "SELECT * FROM t a JOIN t b ON a.id = b.id + b.k",
            "SELECT * FROM (SELECT * FROM t UNION ALL SELECT * FROM t) ORDER BY id, k, s")) {
      assertThat(Outcome.agreed(spark, sql).names())
          .contains("LongbowWideScan")
          .doesNotContain("RowToColumnar");
    }
    assertEquals(5001, metric(assertSameRows(spark.table("t").distinct()), "numOutputRows"));
    assertThat(Outcome.agreed(spark, "SELECT * FROM t").names()).doesNotContain("LongbowWideScan");
  }

  /** Hands keys back as they came. */
  public static final class PlainKeys implements KmsClient {
    @Override
    public void initialize(Configuration conf, String id, String url, String token) {}

    @Override
    public String wrapKey(byte[] key, String master) {
      return HexFormat.of().formatHex(key);
    }

    @Override
    public byte[] unwrapKey(String wrapped, String master) {
      return HexFormat.of().parseHex(wrapped);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void encryptedFilesGoToSparksReader(String plainFooter) {
    Map<String, String> options =
        Map.of(
            "parquet.crypto.factory.class",
            PropertiesDrivenCryptoFactory.class.getName(),
            "parquet.encryption.kms.client.class",
            PlainKeys.class.getName(),
            "parquet.encryption.column.keys",
            "a:id",
            "parquet.encryption.footer.key",
            "b",
            "parquet.encryption.plaintext.footer",
            plainFooter);
    spark.range(100).write().options(options).parquet(path("t"));
    Dataset<Row> table = spark.read().options(options).parquet(path("t"));
    assertEquals(Set.of(false), decodedByLongbow(table));
    assertEquals(4950, table.selectExpr("sum(id)").first().getLong(0));
  }

  @Test
  void filtersAndSubqueriesSkipPages() {
    write("t", "SELECT id, id * 2 AS twice FROM range(100000)").createOrReplaceTempView("t");
    for (String value : List.of("50000", "(SELECT max(id) FROM range(50001))")) {
      Dataset<Row> query = assertSameRows(spark.sql("SELECT twice FROM t WHERE id = " + value));
      assertEquals(20_000, metric(query, "numOutputRows"));
    }
  }

  /** Local files under a scheme of their own, so that they are read as a remote store's are. */
  public static final class Elsewhere extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("elsewhere:///");
    }
  }

  @Test
  void readsThroughHadoopWithTheJobsOwnOptions() throws IOException {
    Map<String, String> options =
        Map.of(
            "fs.elsewhere.impl",
            Elsewhere.class.getName(),
            "fs.elsewhere.impl.disable.cache",
            "true");
    Path file = new RandomTable(3).write(spark, directory.resolve("t"));
    spark.conf().set("spark.sql.files.maxPartitionBytes", 50_000);
    Dataset<Row> table = spark.read().options(options).parquet("elsewhere:" + file);
    assertEquals(Set.of(true), decodedByLongbow(table));
    assertSameRows(table);
    assertSameRows(table.where("id IN (5, 700)"));
    // A file that is handed to Spark must find the options too.
    write("narrow", "SELECT 1 AS id");
    assertSameRows(
        spark.read().schema("id long").options(options).parquet("elsewhere:" + path("narrow")));
  }

  @Test
  void tasksReportTheBytesThatTheyRead() throws Exception {
    Dataset<Row> table = write("t", "SELECT xxhash64(id) AS noise FROM range(50000)");
    AtomicLong bytes = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            bytes.addAndGet(end.taskMetrics().inputMetrics().bytesRead());
          }
        };
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(listener);
    try {
      table.selectExpr("max(noise)").collect();
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }
    assertEquals(400_000, bytes.get(), 20_000);
  }
}
