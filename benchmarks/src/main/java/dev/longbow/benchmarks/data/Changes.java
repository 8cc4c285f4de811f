package dev.longbow.benchmarks.data;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A change log of 50 columns whose UUID keys are nearly unique: one row in 20 repeats a key. */
public final class Changes implements Generator {
  private static final int COLUMNS = 50;
  private static final int ROWS_PER_SCALE = 200_000;

  /** The kinds of payload column, as SQL over a random number. */
  private static final List<String> PAYLOADS =
      List.of(
          "cast(pmod(RANDOM, 1000) as int)",
          "RANDOM",
          "pmod(RANDOM, 1000000) / 7d",
          "cast(pmod(RANDOM, 10000000) / 100 as decimal(12, 2))",
          "concat('status-', pmod(RANDOM, 12))",
          "if(pmod(RANDOM, 5) = 0, null, concat('note ', hex(RANDOM)))",
          "date_add(date'2020-01-01', cast(pmod(RANDOM, 2000) as int))",
          "RANDOM > 0");

  @Override
  public String name() {
    return "changes";
  }

  @Override
  public List<String> tables() {
    return List.of("changes");
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale) {
    long rows = Math.max(FILES, Math.round(ROWS_PER_SCALE * scale));
    List<String> columns = new ArrayList<>();
    columns.add(
        "concat_ws('-', left(hash, 8), substr(hash, 9, 4), substr(hash, 13, 4),"
            + " substr(hash, 17, 4), right(hash, 12)) as uuid");
    columns.add("timestamp_millis(1700000000000 + id) as updated_at");
    for (int column = columns.size(); column < COLUMNS; column++) {
      String payload = PAYLOADS.get(column % PAYLOADS.size());
      columns.add(payload.replace("RANDOM", "xxhash64(id, " + column + ")") + " as c" + column);
    }
    return spark
        .range(0, rows, 1, FILES)
        .selectExpr("id", "md5(string(if(id % 20 = 19, pmod(xxhash64(id), id), id))) as hash")
        .selectExpr(columns.toArray(String[]::new));
  }
}
