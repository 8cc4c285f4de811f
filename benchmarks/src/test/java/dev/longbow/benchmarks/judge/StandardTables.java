package dev.longbow.benchmarks.judge;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** The tables and functions that Spark's files use without creating them. */
final class StandardTables {
  private static final String WISCONSIN_COLUMNS =
      "unique1 int, unique2 int, two int, four int, ten int, twenty int, hundred int,"
          + " thousand int, twothousand int, fivethous int, tenthous int, odd int, even int,"
          + " stringu1 string, stringu2 string, string4 string";

  private static final Map<String, Function<SparkSession, Dataset<Row>>> TABLES =
      Map.of(
          "testdata",
          spark -> spark.sql("select int(id) key, string(id) value from range(1, 101)"),
          "arraydata",
          spark ->
              spark.sql(
                  "select sequence(n, n + 2) arraycol, array(sequence(n, n + 2)) nestedarraycol"
                      + " from values 1, 2 t(n)"),
          "mapdata",
          spark ->
              spark.sql(
                  "select map_from_entries(transform(sequence(1, 5 - int(id)),"
                      + " k -> (k, chr(97 + id) || k))) mapcol from range(5)"),
          "aggtest",
          spark -> tabSeparated(spark, "agg", "a int, b float"),
          "onek",
          spark -> tabSeparated(spark, "onek", WISCONSIN_COLUMNS),
          "tenk1",
          spark -> tabSeparated(spark, "tenk", WISCONSIN_COLUMNS));

  private StandardTables() {}

  /** Registers the tables that the script mentions, writing each the first time it is needed. */
  static void register(SparkSession spark, Script script, Path directory) {
    String text = String.join("\n", script.statements()).toLowerCase(Locale.ROOT);
    for (String name : TABLES.keySet().stream().filter(text::contains).toList()) {
      Path path = directory.resolve(name);
      if (!Files.exists(path)) {
        TABLES.get(name).apply(spark).coalesce(1).write().format("longbow").save(path.toString());
      }
      spark.read().format("longbow").load(path.toString()).createOrReplaceTempView(name);
    }
    spark.udf().register("vol", (UDF1<String, String>) value -> value, DataTypes.StringType);
    spark
        .udf()
        .register(
            "boolne", (UDF2<Boolean, Boolean, Boolean>) Boolean::logicalXor, DataTypes.BooleanType);
  }

  private static Dataset<Row> tabSeparated(SparkSession spark, String name, String columns) {
    Path file = Script.resource("/test-data/postgresql/" + name + ".data");
    return spark.read().schema(columns).option("sep", "\t").csv(file.toString());
  }
}
