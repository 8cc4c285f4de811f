package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Random queries give Spark's rows. {@code -Dlongbow.seeds=FROM-TO} tries other ones. */
class RandomQueryTest {
  private static final int QUERIES_PER_SEED = 6;

  @TestFactory
  Stream<DynamicTest> agreeWithSpark() {
    String[] seeds = System.getProperty("longbow.seeds", "0-24").split("-");
    return IntStream.range(Integer.parseInt(seeds[0]), Integer.parseInt(seeds[1]))
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
  }

  private static void run(int seed) {
    SparkSession spark = EdgeTables.session();
    boolean ansi = seed % 2 == 0;
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    spark.conf().set("spark.sql.adaptive.enabled", seed % 3 != 0);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", seed % 4 < 2 ? "10m" : "-1");
    spark.conf().set("spark.longbow.operatorMemory", seed % 5 == 0 ? "100k" : "1g");
    RandomQueries queries = new RandomQueries(seed * 0x9E3779B97F4A7C15L, ansi);
    List<String> nodes = new ArrayList<>();
    for (int i = 0; i < QUERIES_PER_SEED; i++) {
      nodes.addAll(Outcome.agreed(spark, queries.next()).names());
    }
    assertThat(nodes).anyMatch(name -> name.startsWith("Longbow"));
  }
}
