package dev.longbow.benchmarks;

import static org.apache.spark.sql.functions.col;

import dev.longbow.benchmarks.data.Generator;
import dev.longbow.benchmarks.data.Tpcds;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * TPC-DS with {@code customer_demographics} cut down, as it has two million rows at every scale.
 * Its rows count through every combination of its columns; keys are folded onto the first cycle of
 * all but the last two.
 */
final class SmallTpcds implements Generator {
  private static final int DEMOGRAPHICS = 39_200;

  private final Generator whole = new Tpcds();

  @Override
  public String name() {
    return "small-tpcds";
  }

  @Override
  public List<String> tables() {
    return whole.tables();
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale) {
    Dataset<Row> rows = whole.generate(spark, table, scale);
    for (String column : rows.columns()) {
      if (column.endsWith("cdemo_sk")) {
        rows = rows.withColumn(column, col(column).minus(1).mod(DEMOGRAPHICS).plus(1));
      }
    }
    return table.equals("customer_demographics") ? rows.limit(DEMOGRAPHICS) : rows;
  }
}
