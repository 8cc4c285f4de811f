package dev.longbow.it.read;

import static dev.longbow.datasource.scan.ScanMetric.BATCHES_SKIPPED;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random filters over random files of awkward values give the same rows with pruning on and off.
 */
@Tag("slow")
class PruningPropertyTest extends ReadTestBase {
  private static final String LONG = "x".repeat(300);
  private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=", "<=>");

  /** A column and the values, in order, that both its rows and the filters are drawn from. */
  private record Domain(String name, String type, String... values) {
    String literal(int index) {
      return index < 0
          ? "CAST(NULL AS " + type + ")"
          : "CAST('" + values[index] + "' AS " + type + ")";
    }
  }

  private static final List<Domain> STORED =
      List.of(
          new Domain(
              "`a.b`", "BIGINT", "-9223372036854775808", "-1", "0", "7", "9223372036854775807"),
          new Domain("d", "DOUBLE", "-Infinity", "-1.5", "-0.0", "0.0", "2", "Infinity", "NaN"),
          new Domain("f", "FLOAT", "-0.0", "0.0", "0.1", "3e38", "NaN"),
          new Domain("s", "STRING", "", "a", "ab", LONG + "a", LONG + "b", "é", "\uFFFD", "😀"),
          new Domain("ci", "STRING COLLATE UTF8_LCASE", "B", "Z", "a", "b"),
          new Domain("bin", "BINARY", "", "a", "é"),
          new Domain("m", "DECIMAL(25,2)", "-99999999999999999999999.99", "-0.01", "0", "1e20"),
          new Domain("flag", "BOOLEAN", "false", "true"),
          new Domain("ts", "TIMESTAMP", "1969-12-31 23:59:59.9", "2023-12-31 23:30", "2024-01-01"));

  /** Its type is narrower in some files than in the table, and others lack it. */
  private static final Domain WIDENED = new Domain("w", "INT", "-128", "0", "5", "127");

  private static final Domain KEY = new Domain("k", "INT", "0", "1", "2");

  private Random random;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void skippingNeverLosesARow(long seed) throws IOException {
    random = new Random(seed);
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    spark.conf().set("spark.sql.session.timeZone", seed % 2 == 0 ? "UTC" : "Pacific/Kiritimati");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", seed % 2 == 0 ? -1 : 1 << 20);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    for (int file = 0; file < 6; file++) {
      String key = file == 5 ? "__HIVE_DEFAULT_PARTITION__" : Integer.toString(file % 3);
      put("k=" + key + "/f" + file + (file % 2 == 0 ? ".arrow" : ".parquet"), content(file), 3);
    }
    StructType schema =
        load("mergeSchema", "true").withColumn("ci", expr("collate(ci, 'UTF8_LCASE')")).schema();
    Dataset<Row> pruned = reader().schema(schema).load(directory.toString());
    List<String> filters = Stream.generate(() -> filter(2)).limit(120).toList();
    List<Row> passes =
        reader("pruning", "false")
            .schema(schema)
            .load(directory.toString())
            .selectExpr(Stream.concat(filters.stream(), Stream.of("id")).toArray(String[]::new))
            .collectAsList();
    long skipped = 0;
    for (int i = 0; i < filters.size(); i++) {
      int column = i;
      Dataset<Row> query = pruned.where(filters.get(i)).select("id");
      assertThat(rows(query))
          .as(filters.get(i))
          .isEqualTo(
              passes.stream()
                  .filter(row -> Boolean.TRUE.equals(row.get(column)))
                  .map(row -> row.get(filters.size()).toString())
                  .sorted()
                  .toList());
      skipped += metric(query, BATCHES_SKIPPED);
    }
    assertThat(skipped).isGreaterThan(filters.size() * 3L);
  }

  /** Blocks of three rows, each from a narrow range of every domain. */
  private Dataset<Row> content(int file) {
    List<Domain> domains = new ArrayList<>(STORED);
    if (file > 0) {
      domains.add(new Domain("w", file < 3 ? "TINYINT" : "BIGINT", WIDENED.values()));
    }
    List<String> tuples = new ArrayList<>();
    for (int block = 0; block < 4; block++) {
      int[] starts =
          domains.stream().mapToInt(d -> random.nextInt(-1, d.values().length)).toArray();
      for (int row = 0; row < 3; row++) {
        StringBuilder tuple = new StringBuilder("(" + (file * 100 + tuples.size()));
        for (int i = 0; i < domains.size(); i++) {
          int index = starts[i] + (random.nextInt(3) == 0 ? 1 : 0);
          tuple
              .append(", ")
              .append(domains.get(i).literal(index < domains.get(i).values().length ? index : -1));
        }
        tuples.add(tuple + ")");
      }
    }
    String names = domains.stream().map(Domain::name).collect(Collectors.joining(", "));
    return spark
        .sql("SELECT * FROM VALUES " + String.join(", ", tuples) + " AS t(id, " + names + ")")
        .withColumn("ci", expr("collate(ci, 'UTF8_BINARY')"));
  }

  private String filter(int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(7)) {
      case 0 -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
      case 1, 2 -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
      case 3 -> "NOT (" + filter(depth - 1) + ")";
      default -> test();
    };
  }

  private String test() {
    int pick = random.nextInt(STORED.size() + 3);
    Domain domain = pick < STORED.size() ? STORED.get(pick) : pick == STORED.size() ? WIDENED : KEY;
    String comparison = " " + COMPARISONS.get(random.nextInt(COMPARISONS.size())) + " ";
    int kind = random.nextInt(8);
    if (kind < 3 && domain.name().equals("s")) {
      String function = List.of("startswith", "startswith", "endswith").get(kind);
      return function + "(s, " + literal(domain) + ")";
    }
    if (kind < 3 && domain.name().equals("ts")) {
      return kind == 0
          ? "year(ts)" + comparison + "2024"
          : "to_date(ts) IN (DATE'2024-01-01', DATE'1969-12-31')";
    }
    return domain.name()
        + switch (kind) {
          case 3 -> random.nextBoolean() ? " IS NULL" : " IS NOT NULL";
          case 4 -> " IN (" + literal(domain) + ", " + literal(domain) + ")";
          default -> comparison + literal(domain);
        };
  }

  private String literal(Domain domain) {
    return domain.literal(random.nextInt(12) == 0 ? -1 : random.nextInt(domain.values().length));
  }
}
