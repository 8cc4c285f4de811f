package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectTest extends WriteTestBase {
  private DataFrameWriter<Row> sales(int seed, String sortKey) {
    return write(
            spark
                .range(0, 10_000, 1, 2)
                .selectExpr(
                    "xxhash64(id, " + seed + ") AS id",
                    "string(hash(id, 9, " + seed + ")) AS `a b`",
                    "int(id % 2) AS p"))
        .options(Map.of("sortKey", sortKey, "batchRows", "100", "compression", "lz4"))
        .mode("append");
  }

  @Test
  void showsFilesColumnsAndHowEachPrunes() throws IOException {
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    sales(0, "compound(id)").save(table());
    Files.writeString(Path.of(table(), "broken.arrow"), "this is no Arrow file at all");

    assertThat(longbow("inspect", table()))
        .contains("1 file, 100 batches, 10,000 rows", "LZ4", "1 more file cannot be read")
        .containsPattern("id +bigint +1\\.0% of batches")
        .containsPattern("a b +string +9\\d\\.\\d% of batches")
        .containsPattern("\\.{5,}#\\.{5,} +\\.?#{22}")
        .contains("Sort key compound(id): in good order");
  }

  @Test
  void findsTheSortKeyOfParquetFilesToo() {
    sales(0, "interleaved(id, `a b`)").option("fileFormat", "parquet").save(table());

    assertThat(longbow("inspect", table()))
        .contains("Parquet", "Sort key interleaved(id, `a b`): in good order");
  }

  @ParameterizedTest
  @ValueSource(strings = {"compound(id, `a b`)", "interleaved(id, `a b`)"})
  void printsTheStatementThatMendsAWornKey(String key) {
    String pattern = "pattern=it's_${p}_*.arrow";
    for (int append = 0; append < 8; append++) {
      sales(append, key).option("pattern", pattern.substring(8)).save(table());
    }

    String report = longbow("inspect", "--option", pattern, table());

    assertThat(report).contains("Sort key " + key + ": worn");
    report.lines().filter(line -> line.contains("CREATE")).forEach(sql -> spark.sql(sql));
    assertThat(spark.table("sorted_copy").count()).isEqualTo(80_000);
    spark.sql("DROP TABLE sorted_copy");

    assertThat(longbow("inspect", "--option", pattern, table() + "_sorted"))
        .contains("in good order");
  }
}
