package dev.longbow.benchmarks;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import dev.longbow.cli.Answers;
import static org.assertj.core.api.Assertions.assertThat;
import java.util.HashMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.ParameterizedTest;
import java.util.Set;
import java.util.stream.Stream;
import dev.longbow.benchmarks.data.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import dev.longbow.benchmarks.data.Copy;
import dev.longbow.benchmarks.data.Tpcds;
import dev.longbow.benchmarks.data.Tpch;
import dev.longbow.cli.Plans;

/**
 * TPC-H and TPC-DS give Spark's rows, with ANSI mode on and off. {@code
 * -Dlongbow.queries=tpch,tpcds.q14a} picks suites or queries.
 */
@Tag("slow")
class TpcTest {
  private static final Map<String, Sides> SIDES = new HashMap<>();

  /** The queries that select nothing from data this small; every other one must give rows. */
  private static final Set<String> EMPTY = Set.of();

  private record Sides(SparkSession alone, SparkSession longbow) {}

  static Stream<Query> queries() {
    return Stream.of(System.getProperty("longbow.queries", "tpch,tpcds").split(","))
        .flatMap(name -> Queries.named(name).stream());
  }

  @Test
  void everyQueryIsThere() {
    assertThat(Queries.named("tpch")).hasSize(22);
    assertThat(Queries.named("tpcds")).hasSize(103);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void givesSparksRows(Query query) throws IOException {
    Sides sides = sidesOf(query.suite());
    String sql = query.withTiesBroken(sides.alone().sql(query.sql()).columns().length);
    for (boolean ansi : new boolean[] {true, false}) {
      sides.alone().conf().set("spark.sql.ansi.enabled", ansi);
      sides.longbow().conf().set("spark.sql.ansi.enabled", ansi);
      List<Row> expected = sides.alone().sql(sql).collectAsList();
      Dataset<Row> ours = sides.longbow().sql(sql);
      List<Row> actual = ours.collectAsList();
      Plans plans = Plans.of(ours);

      assertThat(Answers.difference(expected, actual, query.orderBy().isPresent()))
          .as(() -> query + " with ANSI " + ansi + "\n" + plans.text())
          .isEmpty();
      assertThat(expected.isEmpty()).as("%s is empty", query).isEqualTo(EMPTY.contains(query.name()));
      // Adaptive execution drops the whole of a plan that turns out empty.
      if (!expected.isEmpty()) {
        assertThat(Executions.operators(plans))
            .as(() -> query + " ran on Longbow\n" + plans.text())
            .anyMatch(name -> name.startsWith("Longbow") && !name.equals("LongbowScan"));
      }
    }
  }

  private static Sides sidesOf(String suite) throws IOException {
    if (!SIDES.containsKey(suite)) {
      Tables tables =
          suite.equals("tpch")
              ? TestData.tables(new Tpch(), 0.02)
              : TestData.tables(new Tpcds(), 0.05);
      Sides sides = new Sides(TestData.session(), TestData.session());
      sides.alone().conf().set("spark.longbow.enabled", false);
      tables.register(sides.alone(), Copy.PARQUET, "parquet");
      tables.register(sides.longbow(), Copy.ARROW, "longbow");
      SIDES.put(suite, sides);
    }
    return SIDES.get(suite);
  }
}
