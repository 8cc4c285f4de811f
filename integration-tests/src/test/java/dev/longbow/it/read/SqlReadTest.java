package dev.longbow.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.datasource.LongbowSource;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.sources.BaseRelation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlReadTest extends ReadTestBase {
  private List<String> sql(String statement) {
    return rows(spark.sql(statement.replace("DIR", directory.toString())));
  }

  @AfterEach
  void dropTable() {
    sql("DROP TABLE IF EXISTS read_sql");
  }

  @Test
  void aPathCanStandForATable() throws IOException {
    put("f_1.arrow", "SELECT id FROM range(3)");
    assertThat(sql("SELECT * FROM longbow.`DIR` WHERE id > 1")).containsExactly("2");
    assertThat(
            sql(
                "WITH c AS (SELECT * FROM arrow.`DIR/f_1.arrow`) SELECT count(*) FROM c"
                    + " JOIN longbow.`DIR` t USING (id)"
                    + " WHERE t.id < (SELECT max(id) FROM longbow.`DIR`)"))
        .containsExactly("2");
    assertThat(sql("SELECT max(n) FROM longbow.`DIR` WITH (pattern = 'f_@{n}.arrow')"))
        .containsExactly("1");
  }

  @Test
  void expressionsThatSparkCannotHandToAConnectorStillRun() throws IOException {
    put("f.arrow", "SELECT CAST(id AS TINYINT) AS t FROM range(3)");
    String count = "SELECT count(*) FROM longbow.`DIR` WHERE ";
    assertThat(sql(count + "coalesce(t = 1000, false)")).containsExactly("0");
    assertThat(sql(count + "coalesce(t > 1 OR NULL, t = 0) AND NOT (t = 1000)"))
        .containsExactly("2");
    assertThat(sql(count + "if(NOT boolean(t), 5, t) > 1")).containsExactly("2");
    assertThat(sql(count + "binary(string(t)) IN (X'31', NULL)")).containsExactly("1");
    assertThat(sql("SELECT sum(if(NOT boolean(t), 5, t)) FROM longbow.`DIR`")).containsExactly("8");
  }

  @Test
  void theRelationThatOtherCatalogsLoadReadsWithoutAnyRule() throws IOException {
    put("k=7/f.arrow", "SELECT 1 AS `a.b`, 2 AS c");
    BaseRelation relation =
        new LongbowSource()
            .createRelation(
                spark.sqlContext(),
                new scala.collection.immutable.Map.Map1<>("path", directory.toString()),
                load().schema());
    assertThat(rows(spark.baseRelationToDataFrame(relation).select("k", "`a.b`")))
        .containsExactly("7,1");
  }

  @Test
  void aDatabaseNamedLikeTheSourceKeepsItsTables() {
    sql("CREATE DATABASE longbow");
    try {
      sql("CREATE VIEW longbow.v AS SELECT 5");
      assertThat(sql("SELECT * FROM longbow.v")).containsExactly("5");
    } finally {
      sql("DROP DATABASE longbow CASCADE");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TABLE read_sql", "TEMPORARY VIEW read_sql"})
  void newAndReplacedFilesAreSeen(String kind) throws IOException {
    put("k=1/f_a.arrow", "SELECT 1 AS id");
    sql("CREATE " + kind + " USING longbow OPTIONS (path 'DIR', pattern 'f_{tag}.arrow')");
    sql("CACHE TABLE read_sql");
    put("k=1/f_a.arrow", "SELECT 2 AS id");
    put("k=2/f_b.arrow", "SELECT 3 AS id");
    assertThat(sql("SELECT * FROM read_sql")).containsExactly("1,a,1");
    sql("REFRESH TABLE read_sql");
    assertThat(sql("SELECT * FROM read_sql")).containsExactly("2,a,1", "3,b,2");
  }

  @Test
  void aDeclaredTableIsEmptyUntilFilesComeAndKnowsItsDefaults() throws IOException {
    sql(
        "CREATE TABLE read_sql (id BIGINT, k STRING, note STRING DEFAULT 'none') USING arrow"
            + " LOCATION 'DIR/later'");
    assertThat(sql("SELECT count(*) FROM read_sql")).containsExactly("0");
    put("later/k=01/a.parquet", "SELECT 1 AS id");

    assertThat(sql("SELECT * FROM read_sql WHERE note = 'none'")).containsExactly("1,01,none");
  }

  @Test
  void equalScansShareAnExchangeAndOthersDoNot() throws IOException {
    spark.conf().set("spark.longbow.enabled", false);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    put("k=1/a.arrow", "SELECT id FROM range(3)");
    put("k=2/a.arrow", "SELECT id FROM range(2, 9)");
    load().createOrReplaceTempView("t");
    String join = "SELECT id FROM t a JOIN t b USING (id) WHERE a.k = 1 AND b.k = ";
    Dataset<Row> same = spark.sql(join + 1);
    assertThat(rows(same)).containsExactly("0", "1", "2");
    assertThat(same.queryExecution().executedPlan().toString()).contains("ReusedExchange");
    assertThat(sql(join + 2)).containsExactly("2");
  }
}
