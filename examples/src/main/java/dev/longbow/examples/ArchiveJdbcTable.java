package dev.longbow.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;

import java.time.LocalDate;
import java.util.Properties;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Copies a database table's old rows to Arrow, and makes one view over the archive and the rest.
 *
 * <p>Each run adds the days that the archive lacks, so it can be repeated. Archived days must no
 * longer change in the database; their rows can be deleted there at any time, since the view takes
 * each day from one side only.
 *
 * <pre>
 * spark-submit --jars bundle/target/longbow.jar,postgresql.jar --driver-class-path postgresql.jar \
 *   --class dev.longbow.examples.ArchiveJdbcTable examples/target/longbow-examples.jar \
 *   jdbc:postgresql://localhost/shop orders order_date 2025-01-01 /data/orders
 * </pre>
 */
public final class ArchiveJdbcTable {
  private ArchiveJdbcTable() {}

  public static void main(String[] arguments) {
    if (arguments.length != 5) {
      throw new IllegalArgumentException(
          "usage: ArchiveJdbcTable JDBC_URL TABLE DATE_COLUMN FIRST_LIVE_DAY DIRECTORY");
    }
    SparkSession spark = SparkSession.builder().appName("archive a table").getOrCreate();
    Dataset<Row> live = spark.read().jdbc(arguments[0], arguments[1], new Properties());
    archive(live, arguments[2], LocalDate.parse(arguments[3]), arguments[4])
        .createOrReplaceTempView("all_rows");
    spark.sql("SELECT count(*) FROM all_rows").show();
    spark.stop();
  }

  /** Archives the rows from before {@code firstLiveDay}, and returns all rows of both sides. */
  public static Dataset<Row> archive(
      Dataset<Row> live, String dateColumn, LocalDate firstLiveDay, String directory) {
    append(live.limit(0), dateColumn, directory); // The first run makes an empty archive.
    Dataset<Row> archive = live.sparkSession().read().format("longbow").load(directory);
    Column isOld = col(dateColumn).lt(lit(firstLiveDay));
    append(live.where(isOld.and(isMissingFrom(archive, dateColumn))), dateColumn, directory);
    return archive.unionByName(live.where(isMissingFrom(archive, dateColumn)));
  }

  /** The maximum comes from the files' statistics, and the database applies the filter. */
  private static Column isMissingFrom(Dataset<Row> archive, String dateColumn) {
    Object last = archive.agg(max(dateColumn)).first().get(0);
    return last == null ? lit(true) : col(dateColumn).gt(last).or(col(dateColumn).isNull());
  }

  private static void append(Dataset<Row> rows, String dateColumn, String directory) {
    rows.write()
        .format("longbow")
        .option("sortKey", "compound(" + dateColumn + ")")
        .mode("append")
        .save(directory);
  }
}
