package dev.longbow.it.read;

import static dev.longbow.datasource.scan.ScanMetric.FILES_READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.it.write.RemoteWrites;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold on any file system that is not local, as counted at its server. */
abstract class RemoteReads extends ReadTestBase {
  private static final int ROWS = 100_000;
  private static final int BLOCKS = 4;

  /** An empty directory on the server. */
  abstract String newRoot();

  /** The Hadoop settings that reach it. */
  abstract Map<String, String> settings();

  abstract long bytesServed();

  abstract long readsServed();

  private Dataset<Row> remote(String path) {
    return reader().options(settings()).load(path);
  }

  private void upload(java.nio.file.Path file, String to) throws IOException {
    Configuration configuration = new Configuration();
    settings().forEach(configuration::set);
    try (OutputStream out = new Path(to).getFileSystem(configuration).create(new Path(to))) {
      Files.copy(file, out);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wide.arrow", "wide.parquet"})
  void twoColumnsOfTwentyCostATenthOfTheBytes(String name) throws IOException {
    String[] columns =
        IntStream.range(0, 20)
            .mapToObj(i -> "xxhash64(id, " + i + ") AS c" + i)
            .toArray(String[]::new);
    Dataset<Row> source = spark.range(0, ROWS, 1, 1).selectExpr(columns);
    java.nio.file.Path file = put(name, source, ROWS / BLOCKS);
    String root = newRoot();
    upload(file, root + "/" + name);
    String[] sums = {"bit_xor(c3)", "bit_xor(c11)"};
    long bytes = bytesServed();
    Dataset<Row> table = remote(root);
    long reads = readsServed();
    assertThat(rows(table.selectExpr(sums))).isEqualTo(rows(source.selectExpr(sums)));
    assertThat((double) (bytesServed() - bytes) / Files.size(file)).isBetween(0.095, 0.12);
    assertThat(readsServed() - reads).isBetween(1L, 4L * BLOCKS);

    reads = readsServed();
    assertThat(table.count()).isEqualTo(ROWS);
    assertThat(readsServed()).as("reads once the footer is cached").isEqualTo(reads);

    String everything = "bit_xor(xxhash64(*))";
    assertThat(rows(table.selectExpr(everything))).isEqualTo(rows(source.selectExpr(everything)));
    assertThat(readsServed() - reads).as("reads for all columns").isLessThan(20L * BLOCKS);
  }

  @Test
  void everyKindOfWriteReplacesOnlyWhatItShould() throws IOException {
    settings().forEach(spark.conf()::set);
    RemoteWrites.check(spark, newRoot());
  }

  @Test
  void directoriesAreListedPrunedAndNeverStale() throws IOException {
    String root = newRoot();
    upload(put("one.arrow", "SELECT 1 AS id"), root + "/k=a b/f.arrow");
    upload(put("two.parquet", "SELECT 2 AS id"), root + "/k=c/f.parquet");
    upload(Files.writeString(place("text"), "Not a table."), root + "/k=d/f.arrow");
    Dataset<Row> table = remote(root).where("k < 'd'");
    assertThat(rows(table)).containsExactly("1,a b", "2,c");
    assertThat(metric(table, FILES_READ)).isEqualTo(2);
    upload(put("one.arrow", "SELECT 7 AS id"), root + "/k=a b/f.arrow");
    assertThat(rows(table.where("id > 5"))).containsExactly("7,a b");
    assertThat(rows(remote(root + "/*/*.parquet"))).containsExactly("2");
    assertFailure(() -> remote(root).collectAsList()).contains("k=d/f.arrow");
  }
}
