package dev.longbow.it.write;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PatternWriteTest extends WriteTestBase {
  private static final String FIXED = "t_@{p}.arrow";

  @Test
  void aPatternWithoutWildcardGivesOneFileForEachValue() {
    write(ids(0, 9).orderBy(org.apache.spark.sql.functions.desc("id")))
        .option("pattern", FIXED)
        .save(table());

    assertThat(files()).containsExactly("t_0.arrow", "t_1.arrow", "t_2.arrow");
    assertThat(textOf(read(FIXED))).isEqualTo(textOf(ids(0, 9)));
    assertThat(read(FIXED).where("p = 1").collectAsList())
        .extracting(row -> row.getLong(0))
        .as("the order that the rows were given")
        .containsExactly(7L, 4L, 1L);
  }

  @Test
  void anAppendNeverReplacesAFileOfTheSameName() {
    write(ids(0, 2)).option("pattern", FIXED).save(table());

    assertThatThrownBy(() -> write(ids(2, 4)).option("pattern", FIXED).mode("append").save(table()))
        .hasMessageContaining("t_0.arrow exists already");
    assertThat(files()).containsExactly("t_0.arrow", "t_1.arrow");

    write(ids(2, 3)).option("pattern", FIXED).mode("append").save(table());
    assertThat(idsOf(read(FIXED))).containsExactly(0L, 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t_@{p}_*.arrow", "@{p}/*.arrow", "*_?_@{p}.arrow"})
  void aWildcardKeepsTasksAndAppendsApart(String pattern) {
    write(ids(0, 12)).option("pattern", pattern).save(table());
    write(ids(12, 24)).option("pattern", pattern).mode("append").save(table());

    assertThat(files()).hasSize(12);
    assertThat(textOf(read(pattern))).isEqualTo(textOf(ids(0, 24)));
  }

  @Test
  void anOverwriteLeavesFilesThatThePatternDoesNotRead() throws IOException {
    write(ids(0, 3)).option("pattern", FIXED).save(table());
    write(ids(0, 1)).option("pattern", "other_@{p}.arrow").mode("append").save(table());
    Path backup = Files.createDirectory(Path.of(table(), "backup"));
    Files.copy(Path.of(table(), "t_2.arrow"), backup.resolve("t_2.arrow"));

    write(ids(4, 5)).option("pattern", FIXED).mode("overwrite").save(table());

    assertThat(files()).containsExactly("backup/t_2.arrow", "other_0.arrow", "t_1.arrow");
    assertThat(idsOf(read(FIXED))).containsExactly(4L);
  }

  @Test
  void combinesWithDirectories() {
    Dataset<Row> rows = ids(0, 6).selectExpr("*", "int(id % 2) AS d");
    write(rows).partitionBy("d").option("pattern", FIXED).save(table());

    assertThat(files()).hasSize(6).contains("d=1/t_2.arrow");
    assertThat(textOf(read(FIXED).select("id", "p", "d"))).isEqualTo(textOf(rows));
  }

  @Test
  void oddValuesReadBackExactly() {
    String pattern = "t_{a}_{b}.arrow";
    Dataset<Row> rows =
        spark.sql(
            "SELECT * FROM VALUES (1L, 'REG AIR', 'x_y'), (2L, '..', '%41'), (3L, '', '*?[{'),"
                + " (4L, 'a=b', '007'), (5L, '#+\\'', '.arrow') AS t(id, a, b)");
    write(rows).option("pattern", pattern).save(table());

    assertThat(textOf(read(pattern))).isEqualTo(textOf(rows));
  }

  static Stream<Object[]> valuesThatWouldNotReadBack() {
    return Stream.of(
        new Object[] {"t_{a}_@{p}.arrow", "../../escape"},
        new Object[] {"{a}/@{p}.arrow", ".."},
        new Object[] {"{a}/@{p}.arrow", ""},
        new Object[] {"{a}/@{p}.arrow", "k=v"},
        new Object[] {"{a}.arrow", "_hidden"},
        new Object[] {"t_{a}_{p}.arrow", "x_y"},
        new Object[] {"t_{a}.arrow", "x".repeat(300)},
        new Object[] {"t_{a}.arrow", "a\0b"},
        new Object[] {"t_{a}.arrow", "12:30"},
        new Object[] {"t_{a}.arrow", null},
        new Object[] {"t_@{a}.arrow", -1});
  }

  @ParameterizedTest
  @MethodSource("valuesThatWouldNotReadBack")
  void refusesAValueThatWouldNotReadBack(String pattern, @Nullable Object value) {
    Dataset<Row> rows =
        ids(0, 3).withColumn("a", value == null ? lit(null).cast("string") : lit(value));

    assertThatThrownBy(() -> write(rows).option("pattern", pattern).save(table()))
        .hasMessageContaining("pattern '" + pattern + "'");
    assertThat(temp).isEmptyDirectory();
  }
}
