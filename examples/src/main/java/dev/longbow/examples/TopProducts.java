package dev.longbow.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.rank;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;

/**
 * Writes a year of sales as Arrow files, then finds each shop's two best products in March.
 *
 * <pre>
 * spark-submit --jars bundle/target/longbow.jar --conf spark.plugins=dev.longbow.LongbowPlugin \
 *   --class dev.longbow.examples.TopProducts examples/target/longbow-examples.jar /tmp/sales
 * </pre>
 */
public final class TopProducts {
  private TopProducts() {}

  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      throw new IllegalArgumentException("usage: TopProducts NEW_DIRECTORY");
    }
    String directory = arguments[0];
    SparkSession spark = SparkSession.builder().appName("top products").getOrCreate();

    spark
        .range(1_000_000)
        .selectExpr(
            "date_add(date'2025-01-01', int(id % 365)) as day",
            "id % 3 as shop", "id % 101 as product", "id % 101 * 10 + id % 7 as cents")
        .write()
        .format("longbow")
        .option("sortKey", "compound(day)")
        .save(directory);

    // The files are in date order, so the filter skips most batches by their min/max.
    Dataset<Row> best =
        spark
            .read()
            .format("longbow")
            .load(directory)
            .where("day between '2025-03-01' and '2025-03-31'")
            .groupBy("shop", "product")
            .agg(sum("cents").as("cents"))
            .withColumn(
                "place", rank().over(Window.partitionBy("shop").orderBy(col("cents").desc())))
            .where("place <= 2")
            .orderBy("shop", "place");
    best.explain();
    best.show();
    spark.stop();
  }
}
