package dev.longbow.benchmarks.study;

import dev.longbow.benchmarks.MarkdownTable;
import dev.longbow.benchmarks.Timing;
import dev.longbow.benchmarks.data.Copy;
import dev.longbow.benchmarks.data.Tables;
import dev.longbow.cli.Plans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What a study works with: Spark with the plugin, SSB's tables and a directory to write to. */
public record Lab(SparkSession spark, Tables ssb, Path scratch, int repeats) {
  /** One of SSB's tables, from the Arrow copy. */
  Dataset<Row> source(String table) {
    return spark.read().format("longbow").load(ssb.path(Copy.ARROW, table).toString());
  }

  /** Writes the study's one table, in place of the one before it. */
  void write(Dataset<Row> rows, String format, Map<String, String> options) throws IOException {
    Tables.delete(table());
    rows.write().format(format).options(options).save(table().toString());
  }

  /** Makes the table just written the view {@code lineorder}. */
  void openAsLineorder(Map<String, String> options) {
    spark
        .read()
        .format("longbow")
        .options(options)
        .load(table().toString())
        .createOrReplaceTempView("lineorder");
  }

  String megabytesWritten() {
    return MarkdownTable.number(FileUtils.sizeOfDirectory(table().toFile()) / 1e6);
  }

  /** Runs a query and gives its scans' metrics. */
  Reads reads(String sql) {
    Dataset<Row> query = spark.sql(sql);
    query.collectAsList();
    Plans plans = Plans.of(query);
    return new Reads(plans.metric("files read"), plans.metric("batches read"));
  }

  /** What a query that can skip nothing reads of the view {@code lineorder}. */
  Reads everything() {
    return reads("select sum(lo_revenue) from lineorder");
  }

  double seconds(Timing.Action action) throws Exception {
    return Timing.of(action, repeats).median();
  }

  Path table() {
    return scratch.resolve("table");
  }

  record Reads(long files, long batches) {
    double shareOf(Reads everything) {
      return (double) batches / everything.batches;
    }
  }
}
