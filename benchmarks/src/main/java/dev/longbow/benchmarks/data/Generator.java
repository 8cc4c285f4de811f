package dev.longbow.benchmarks.data;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Makes a set of tables: the same rows in the same files whenever the scale is the same. */
public interface Generator {
  /** How many files a large table has. */
  int FILES = 8;

  String name();

  List<String> tables();

  /** The table's rows, one partition for each of its files. */
  Dataset<Row> generate(SparkSession spark, String table, double scale);
}
