package dev.longbow.benchmarks.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.benchmarks.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge itself: it reads files as Spark does, and notices a changed answer. */
class JudgeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select sum(a) from t | AGREED_ON_OPERATORS",
        "select a + 1 from t | AGREED_ON_OPERATORS",
        "select sum(a / (a - 1)) from t | AGREED_ON_OPERATORS",
        "select negated_if_on(a) from t | DIFFERED",
        "select a from t order by negated_if_on(a) | DIFFERED",
        "select a / (negated_if_on(a) + 1) > 9 from t | DIFFERED",
        "select negated_if_on(a) from t limit 1 | ORDER_DEPENDENT",
        "select b from t | REJECTED",
        "select a, now() from t | NONDETERMINISTIC",
        "select a, rand() from t | NONDETERMINISTIC",
        "select 1.5 * 2 | AGREED_ON_OPERATORS",
        "select upper('a') | NO_TABLE"
      })
  void reachesVerdict(String sql, Verdict expected, @TempDir Path directory) {
    SparkSession spark = TestData.session();
    UDF1<Integer, Integer> negatedIfOn =
        a -> SQLConf.get().getConfString("spark.longbow.enabled").equals("true") ? -a : a;
    spark.udf().register("negated_if_on", negatedIfOn, DataTypes.IntegerType);
    Judge judge = new Judge(spark, directory);

    assertThat(judge.judge("create temp view t as values 1, 2, 3 v(a)")).isEqualTo(Verdict.COMMAND);
    assertThat(judge.judge(sql)).isEqualTo(expected);
  }

  @Test
  void followsDirectives() throws IOException {
    Script script =
        Script.parse(
            "nonansi/example",
            List.of(
                "--SET a = 1,b=2",
                "--IMPORT having.sql",
                "-- a comment;",
                "select 1; select",
                "2;",
                "--QUERY-DELIMITER-START",
                "select ';';",
                "--QUERY-DELIMITER-END"));

    assertThat(script.settings())
        .containsEntry("a", "1")
        .containsEntry("b", "2")
        .containsEntry("spark.sql.ansi.enabled", "false");
    assertThat(script.statements())
        .startsWith(Script.read("having").statements().get(0))
        .endsWith("select 1", "select\n2", "select ';'");
  }
}
