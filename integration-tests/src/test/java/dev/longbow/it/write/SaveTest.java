package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SaveTest extends WriteTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"arrow", "parquet"})
  void honoursEveryMode(String format) {
    write(ids(0, 4)).option("fileFormat", format).save(table());
    assertThat(files()).hasSize(2).allMatch(name -> name.endsWith("." + format));
    assertThat(Path.of(table(), "_SUCCESS")).exists();

    assertThatThrownBy(() -> write(ids(4, 6)).save(table()))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("PATH_ALREADY_EXISTS");
    write(ids(4, 6)).mode("ignore").save(table());
    write(ids(6, 8)).option("fileFormat", format).mode("append").save(table());
    assertThat(idsOf(read())).containsExactly(0L, 1L, 2L, 3L, 6L, 7L);

    write(ids(8, 10)).option("fileFormat", format).mode("overwrite").save(table());
    assertThat(idsOf(read())).containsExactly(8L, 9L);
    assertThat(files()).hasSize(2);
  }

  @Test
  void noRowsLeaveOneFileWithTheSchema() {
    write(ids(0, 4).where("false")).option("sortKey", "interleaved(id, p)").save(table());
    write(ids(0, 4).where("id < 0")).mode("append").save(table());

    assertThat(files()).hasSize(1);
    assertThat(read().columns()).containsExactly("id", "p");
    assertThat(read().count()).isZero();
  }

  @Test
  void partitionValuesReadBackWhateverTheyHold() {
    Dataset<Row> rows =
        spark.sql(
            "SELECT * FROM VALUES (1L, '../../up'), (2L, 'a=b/c:d%20 e'), (3L, '_x'), (4L, NULL),"
                + " (5L, '{*}'), (6L, 'x\\ny') AS t(id, `k y`)");
    write(rows).partitionBy("`k y`").save(table());

    assertThat(textOf(read())).isEqualTo(textOf(rows));
    assertThat(temp.toFile().list()).containsExactly("table");
  }

  @Test
  void dynamicOverwriteReplacesOnlyPartitionsThatGetRows() throws IOException {
    write(ids(0, 6)).partitionBy("p").save(table());
    Files.move(Path.of(table(), "p=1"), Path.of(table(), "p=01"));

    write(ids(10, 11))
        .partitionBy("p")
        .option("partitionOverwriteMode", "dynamic")
        .mode("overwrite")
        .save(table());
    assertThat(idsOf(read())).containsExactly(0L, 2L, 3L, 5L, 10L);

    write(ids(12, 13)).partitionBy("p").mode("overwrite").save(table());
    assertThat(idsOf(read())).containsExactly(12L);
    assertThat(Path.of(table(), "p=2")).doesNotExist();
  }

  @Test
  void overwritesATableFromItself() {
    write(ids(0, 6)).save(table());
    write(read().where("p > 0")).option("sortKey", "compound(p)").mode("overwrite").save(table());

    assertThat(idsOf(read())).containsExactly(1L, 2L, 4L, 5L);
  }

  @Test
  void batchesFromAScanAreCutAtPartitionsAndFileLimits() {
    String source = temp.resolve("source").toString();
    Dataset<Row> rows = spark.range(0, 900, 1, 1).selectExpr("id", "string(id) s", "id DIV 300 p");
    write(rows).save(source);

    Dataset<Row> scan = spark.read().format("longbow").load(source);
    write(scan).partitionBy("p").option("maxRecordsPerFile", 200).save(table());

    assertThat(textOf(read())).isEqualTo(textOf(rows));
    assertThat(files()).hasSize(6);
  }

  @Test
  void refusesToAppendWhatConflicts() {
    write(ids(0, 3)).save(table());
    List<String> before = files();

    assertThatThrownBy(() -> append(ids(3, 4).selectExpr("string(id) AS id", "p")))
        .hasMessageContaining("'id' is bigint in the files but string");
    assertThatThrownBy(() -> append(ids(3, 4).drop("p"))).hasMessageContaining("rows lack 'p'");
    assertThatThrownBy(() -> append(ids(3, 4).selectExpr("*", "1 AS q")))
        .hasMessageContaining("files lack 'q'");
    assertThatThrownBy(() -> write(ids(3, 4)).partitionBy("p").mode("append").save(table()))
        .hasMessageContaining("partitioned by");
    assertThat(files()).isEqualTo(before);

    append(ids(3, 4).select("P", "id"));
    write(ids(4, 5).drop("p")).option("mergeSchema", true).mode("append").save(table());
    assertThat(idsOf(read())).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  private void append(Dataset<Row> rows) {
    write(rows).mode("append").save(table());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fileFormat|orc|arrow, parquet",
        "compression|gzip|lz4, zstd",
        "batchRows|0|must be from 1",
        "batchRows|many|whole number",
        "sortKey|compound(nope)|'nope'",
        "sortKey|compound(id, ID)|twice",
        "sortKey|compound(m)|no order",
        "dictionaryColumns|nope|'nope'",
        "pattern|{nope}.arrow|'nope'",
        "pattern|{m}.arrow|cannot stand in a path"
      })
  void aBadOptionIsRefusedBeforeAnythingIsMade(String key, String value, String message) {
    Dataset<Row> rows = ids(0, 3).selectExpr("*", "map(1, id) AS m");

    assertThatThrownBy(() -> write(rows).option(key, value).save(table()))
        .hasMessageContaining(message);
    assertThat(Path.of(table())).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"_delta_log", ".hoodie", "_spark_metadata"})
  void leavesAnotherFormatsTableAlone(String log) throws IOException {
    write(ids(0, 3)).save(table());
    Files.createDirectory(Path.of(table(), log));
    List<String> before = files();

    assertThatThrownBy(() -> write(ids(3, 4)).mode("overwrite").save(table()))
        .hasMessageContaining(table());
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void neverDeletesThroughALink() throws IOException {
    Path elsewhere = temp.resolve("elsewhere");
    write(ids(0, 1).drop("p")).save(elsewhere.toString());
    Files.createSymbolicLink(Files.createDirectory(Path.of(table())).resolve("p=0"), elsewhere);

    assertThatThrownBy(() -> write(ids(3, 4)).partitionBy("p").mode("overwrite").save(table()))
        .hasMessageContaining("link");
    assertThat(idsOf(read())).containsExactly(0L);
  }
}
