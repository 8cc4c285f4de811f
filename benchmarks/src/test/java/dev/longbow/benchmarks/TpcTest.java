package dev.longbow.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longbow.benchmarks.data.Copy;
import dev.longbow.benchmarks.data.Tables;
import dev.longbow.benchmarks.data.Tpch;
import dev.longbow.cli.Answers;
import dev.longbow.cli.Plans;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * TPC-H and TPC-DS give Spark's rows, with ANSI mode on and off. {@code
 * -Dlongbow.queries=tpch,tpcds.q14a} picks suites or queries.
 */
@Tag("slow")
class TpcTest {
  private static final Map<String, Sides> SIDES = new HashMap<>();

  private record Sides(SparkSession alone, SparkSession longbow) {}

  static Stream<Query> queries() {
    return Stream.of(System.getProperty("longbow.queries", "tpch,tpcds").split(","))
        .flatMap(name -> Queries.named(name).stream());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void givesSparksRows(Query query) throws IOException {
    Optional<Query> widened = Widening.of(query);
    compare(query, true, widened.isEmpty());
    compare(query, false, widened.isEmpty());
    if (widened.isPresent()) {
      compare(widened.get(), true, true);
    }
  }

  private static void compare(Query query, boolean ansi, boolean mustFindRows) throws IOException {
    Sides sides = sidesOf(query.suite());
    sides.alone().conf().set("spark.sql.ansi.enabled", ansi);
    sides.longbow().conf().set("spark.sql.ansi.enabled", ansi);
    String sql = query.withTiesBroken(sides.alone().sql(query.sql()).columns().length);
    Dataset<Row> ours = sides.longbow().sql(sql);
    List<Row> expected;
    try {
      expected = sides.alone().sql(sql).collectAsList();
    } catch (SparkArithmeticException sparks) {
      assertThat(mustFindRows).as("%s fails on Spark alone: %s", query, sparks).isFalse();
      assertThatThrownBy(ours::collectAsList).hasMessageContaining(sparks.getCondition());
      return;
    }
    List<Row> actual = ours.collectAsList();
    Plans plans = Plans.of(ours);

    assertThat(Answers.difference(expected, actual, query.orderBy().isPresent()))
        .as(() -> query + " with ANSI " + ansi + "\n" + plans.text())
        .isEmpty();
    if (mustFindRows) {
      assertThat(expected.size() > 1 || (expected.size() == 1 && !expected.get(0).anyNull()))
          .as("%s finds rows, not just %s", query, expected)
          .isTrue();
      assertThat(Executions.operators(plans))
          .as(() -> query + " runs on Longbow\n" + plans.text())
          .anyMatch(name -> name.startsWith("Longbow") && !name.equals("LongbowScan"));
    }
  }

  private static Sides sidesOf(String suite) throws IOException {
    if (!SIDES.containsKey(suite)) {
      Tables tables =
          suite.equals("tpch")
              ? TestData.tables(new Tpch(), 0.02)
              : TestData.tables(new SmallTpcds(), 0.05);
      Sides sides = new Sides(TestData.session(), TestData.session());
      sides.alone().conf().set("spark.longbow.enabled", false);
      tables.register(sides.alone(), Copy.PARQUET, "parquet");
      tables.register(sides.longbow(), Copy.ARROW, "longbow");
      SIDES.put(suite, sides);
    }
    return SIDES.get(suite);
  }
}
