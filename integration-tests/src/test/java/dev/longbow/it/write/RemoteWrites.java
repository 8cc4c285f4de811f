package dev.longbow.it.write;

import static dev.longbow.it.write.WriteTestBase.idsOf;
import static dev.longbow.it.write.WriteTestBase.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longbow.datasource.index.Indexer;
import dev.longbow.datasource.inspect.Inspection;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Every kind of write, for the tests that start a file server. */
public final class RemoteWrites {
  private RemoteWrites() {}

  /** Builds a table at {@code root}, which the session's settings must reach. */
  public static void check(SparkSession spark, String root) throws IOException {
    String pattern = "t_{q}.arrow";
    Dataset<Row> first = spark.sql("SELECT id, 'a b' AS q, int(id) AS p FROM range(3)");
    write(first).partitionBy("p").option("pattern", pattern).save(root);
    spark.sql(
        "CREATE TABLE remote USING longbow OPTIONS (path '%s', pattern '%s')"
            .formatted(root, pattern));
    try {
      assertThatThrownBy(() -> spark.sql("INSERT INTO remote VALUES (9, 'a b', 0)"))
          .hasMessageContaining("exists already");
      assertThatThrownBy(
              () ->
                  spark.sql(
                      "INSERT OVERWRITE remote SELECT * FROM remote"
                          + " WHERE id < 2 OR raise_error('boom') IS NULL"))
          .hasMessageContaining("boom");
      spark.sql("INSERT INTO remote VALUES (3, 'c', 0)");
      spark.sql("INSERT OVERWRITE remote PARTITION (p = 1) VALUES (4, 'a b')");
      spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
      spark.sql("INSERT OVERWRITE remote SELECT id + 3, q, p FROM remote WHERE p = 2");
      assertThat(idsOf(spark.table("remote"))).containsExactly(0L, 3L, 4L, 5L);

      assertThat(Indexer.run(Map.of("path", root)).added()).isEqualTo(4);
      assertThat(Inspection.of(Map.of("path", root)).get(1)).contains("4 files", "indexed");
      write(first.where("id = 2")).option("fileFormat", "parquet").mode("overwrite").save(root);
      assertThat(idsOf(spark.read().format("longbow").load(root))).containsExactly(2L);
    } finally {
      spark.sql("DROP TABLE remote");
    }
  }
}
