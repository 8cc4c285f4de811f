package dev.longbow.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.it.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasTest extends ReadTestBase {
  private static List<String> texts(Dataset<Row> table) {
    return rows(table.selectExpr("CAST(struct(*) AS STRING)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.arrow", "a.parquet"})
  void typesWidenAtAnyDepth(String narrow) throws IOException {
    put(
        narrow,
        "SELECT 1 AS n, 1.5F AS x, 12.3 AS m, 7 AS whole, DATE'2024-01-02' AS t,"
            + " array(named_struct('p', 1Y, 'Q', 'a')) AS list, map(1, 2) AS pairs");
    put(
        "b.arrow",
        "SELECT 9999999999 AS N, 0.1D AS x, 0.1234567890123456789 AS m, 0.5D AS whole,"
            + " TIMESTAMP_NTZ'2024-01-02 03:04:05' AS t,"
            + " array(named_struct('q', 'b', 'p', 300, 'r', true)) AS list, map(3L, 4L) AS pairs");
    assertThat(texts(load("mergeSchema", "true")))
        .containsExactly(
            "{1, 1.5, 12.3000000000000000000, 7.0, 2024-01-02 00:00:00, [{1, a, null}], {1 -> 2}}",
            "{9999999999, 0.1, 0.1234567890123456789, 0.5, 2024-01-02 03:04:05, [{300, b, true}],"
                + " {3 -> 4}}");
    assertThat(rows(load().where("n < 5 AND m > 12").selectExpr("n", "list[0].q")))
        .containsExactly("1,a");
  }

  @Test
  void aConflictNamesBothFilesAndStopsOnlyItsColumn() throws IOException {
    put("a.arrow", "SELECT 1 AS id, 5L AS price");
    put("b.parquet", "SELECT 2 AS id, 'five' AS price");
    assertFailure(() -> load("mergeSchema", "true")).contains("a.arrow", "b.parquet", "`price`");
    assertFailure(() -> load().collectAsList()).contains("a.arrow", "b.parquet", "`price`");
    assertThat(rows(load().select("id"))).containsExactly("1", "2");
  }

  @Test
  void aUsersSchemaPicksWidensAndAddsColumns() throws IOException {
    put("k=01/j=2/a.arrow", "SELECT 1 AS id, named_struct('p', 1, 'q', 2) AS s, 'x' AS unused");
    Dataset<Row> table =
        reader()
            .schema(
                "k STRING, s STRUCT<z: ARRAY<INT>, q: BIGINT>, ID DECIMAL(12,1), gone MAP<INT, INT>")
            .load(directory.toString());
    assertThat(texts(table)).containsExactly("{01, {null, 2}, 1.0, null, 2}");
    assertFailure(() -> reader().schema("id TINYINT").load(directory.toString()).collectAsList())
        .contains("`id`", "tinyint", "a.arrow");
    assertFailure(() -> reader().schema("k DATE").load(directory.toString()).collectAsList())
        .contains("k=01", "date");
  }

  @Test
  void namesFollowSparksCaseRule() throws IOException {
    put("a.arrow", "SELECT 1 AS id");
    put("b.arrow", "SELECT 2 AS ID");
    assertThat(rows(load("mergeSchema", "true"))).containsExactly("1", "2");
    spark.conf().set("spark.sql.caseSensitive", true);
    assertThat(rows(load("mergeSchema", "true"))).containsExactly("1,null", "null,2");
  }

  @Test
  void aColumnOfOnlyNullsTakesItsTypeFromALaterFile() throws IOException {
    put("k=1/a.arrow", "SELECT 1 AS id, NULL AS note");
    put("k=2/a.arrow", "SELECT 2 AS id, 'x' AS note");
    assertThat(rows(load())).containsExactly("1,null,1", "2,x,2");
  }

  @Test
  void onlyTheFieldsAskedForAreRead() throws IOException {
    put("a.parquet", "SELECT named_struct('p', id, 'q', repeat('x', 9)) AS s FROM range(2)");
    Dataset<Row> query = load().select("s.p");
    assertThat(rows(query)).containsExactly("0", "1");
    assertThat(plan(query)).endsWith("struct<s:struct<p:bigint>>");
  }

  @Test
  void aColumnWithoutASparkTypeSaysWhy() {
    Path data = Sessions.ROOT.resolve("../shared/fixtures/cases/unmapped-columns/data").normalize();
    Assumptions.assumeTrue(Files.isDirectory(data), "There is no file at " + data);
    Dataset<Row> table = reader().load(data.toString());
    String[] untyped =
        Arrays.stream(table.schema().fields())
            .filter(field -> field.dataType() instanceof NullType)
            .map(StructField::name)
            .toArray(String[]::new);
    assertThat(untyped).isNotEmpty();
    for (String column : untyped) {
      assertFailure(() -> table.select(column).collectAsList())
          .contains(column, "wide.arrow", "Spark has no type for");
    }
    assertThat(table.drop(untyped).collectAsList()).hasSize(3);
  }
}
