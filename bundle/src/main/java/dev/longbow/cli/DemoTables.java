package dev.longbow.cli;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The demo's star schema: four years of sales, with their products and shops. */
final class DemoTables {
  static final String PATTERN = "sales_@{year}_{region}.arrow";

  private static final int PRODUCTS = 5000;
  private static final int SHOPS = 400;

  private DemoTables() {}

  /** Writes the tables as Arrow, and makes them views of the session. */
  static void createArrow(SparkSession spark, int rows, String directory) {
    String sales = directory + "/sales";
    sales(spark, rows)
        .write()
        .format("longbow")
        .option("pattern", PATTERN)
        .option("sortKey", "compound(day)")
        .save(sales);
    spark
        .read()
        .format("longbow")
        .option("pattern", PATTERN)
        .load(sales)
        .createOrReplaceTempView("sales");
    createDimensions(spark, "longbow", directory);
  }

  /** The same for Spark alone, which cannot read Arrow: Parquet, split and sorted the same way. */
  static void createParquet(SparkSession spark, int rows, String directory) {
    String sales = directory + "/sales";
    sales(spark, rows).write().partitionBy("year", "region").parquet(sales);
    spark.read().parquet(sales).createOrReplaceTempView("sales");
    createDimensions(spark, "parquet", directory);
  }

  private static Dataset<Row> sales(SparkSession spark, int rows) {
    return spark
        .range(0, rows, 1, 4)
        .selectExpr(
            "date_add(date'2022-01-01', int(id * 1461 div " + rows + ")) as day",
            "pmod(hash(id, 1), " + SHOPS + ") as shop",
            "pmod(hash(id, 2), " + PRODUCTS + ") as product",
            "pmod(hash(id, 3), 10) + 1 as quantity",
            "pmod(hash(id, 4), 1000000) + 100 as cents")
        .selectExpr(
            "*", "bigint(year(day)) as year", "elt(shop % 2 + 1, 'east', 'west') as region");
  }

  private static void createDimensions(SparkSession spark, String format, String directory) {
    Map<String, Dataset<Row>> dimensions =
        Map.of(
            "products",
            spark
                .range(0, PRODUCTS, 1, 1)
                .selectExpr(
                    "int(id) as product",
                    "elt(int(id % 4) + 1, 'bows', 'arrows', 'quivers', 'targets') as category"),
            "shops",
            spark
                .range(0, SHOPS, 1, 1)
                .selectExpr(
                    "int(id) as shop",
                    "elt(int(id % 5) + 1, 'Bath', 'Derby', 'Hull', 'Leeds', 'York') as city"));
    dimensions.forEach(
        (name, rows) -> {
          String path = directory + "/" + name;
          rows.write().format(format).save(path);
          spark.read().format(format).load(path).createOrReplaceTempView(name);
        });
  }
}
