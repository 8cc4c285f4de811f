package dev.longbow.examples;

import org.apache.spark.sql.SparkSession;

/**
 * Converts CSV files with a header to Arrow, sorted so that filters on the key skip most batches.
 *
 * <pre>
 * spark-submit --jars bundle/target/longbow.jar --class dev.longbow.examples.CsvToArrow \
 *   examples/target/longbow-examples.jar sales.csv /tmp/sales 'interleaved(customer, day)'
 * </pre>
 */
public final class CsvToArrow {
  private CsvToArrow() {}

  public static void main(String[] arguments) {
    if (arguments.length != 3) {
      throw new IllegalArgumentException("usage: CsvToArrow CSV NEW_DIRECTORY SORT_KEY");
    }
    SparkSession spark = SparkSession.builder().appName("CSV to Arrow").getOrCreate();
    convert(spark, arguments[0], arguments[1], arguments[2]);
    spark.read().format("longbow").load(arguments[1]).show();
    spark.stop();
  }

  public static void convert(SparkSession spark, String csv, String directory, String sortKey) {
    spark
        .read()
        .option("header", true)
        .option("inferSchema", true)
        .option("multiLine", true) // With the next line, quoting as spreadsheets write it.
        .option("escape", "\"")
        .option("mode", "FAILFAST")
        .csv(csv)
        .write()
        .format("longbow")
        .option("sortKey", sortKey)
        .save(directory);
  }
}
