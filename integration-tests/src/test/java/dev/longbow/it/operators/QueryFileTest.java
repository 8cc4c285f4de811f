package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs each case of {@code operators.sql}, whose head says how to add one. */
class QueryFileTest {
  @TestFactory
  Stream<DynamicTest> adaptive() throws IOException {
    return cases(Map.of());
  }

  @TestFactory
  Stream<DynamicTest> notAdaptive() throws IOException {
    return cases(Map.of("spark.sql.adaptive.enabled", "false"));
  }

  @Tag("slow")
  @TestFactory
  Stream<DynamicTest> spilling() throws IOException {
    return cases(Map.of("spark.longbow.operatorMemory", "64k"));
  }

  private static Stream<DynamicTest> cases(Map<String, String> settings) throws IOException {
    try (InputStream file = QueryFileTest.class.getResourceAsStream("/operators.sql")) {
      String only = System.getProperty("longbow.cases", "");
      return Stream.of(new String(file.readAllBytes(), StandardCharsets.UTF_8).split("\n\n"))
          .filter(
              text ->
                  text.startsWith("-- case: ")
                      && text.lines().findFirst().orElseThrow().matches(".*(" + only + ").*"))
          .map(
              text ->
                  DynamicTest.dynamicTest(values(text, "case").get(0), () -> run(text, settings)));
    }
  }

  private static void run(String text, Map<String, String> settings) {
    SparkSession spark = EdgeTables.session();
    settings.forEach(spark.conf()::set);
    values(text, "set").forEach(pair -> spark.conf().set(pair.split("=")[0], pair.split("=")[1]));
    String queries =
        text.lines().filter(line -> !line.startsWith("--")).collect(Collectors.joining(" "));
    for (String sql : queries.split(";")) {
      Outcome outcome = Outcome.agreed(spark, sql.strip());
      assertThat(outcome.error()).as(sql).isEqualTo(String.join("", values(text, "error")));
      if (outcome.error().isEmpty()) {
        assertThat(outcome.names()).as(sql).containsAll(values(text, "runs"));
        values(text, "lacks")
            .forEach(node -> assertThat(outcome.names()).as(sql).doesNotContain(node));
      }
      for (String reason : values(text, "because")) {
        assertThat(spark.sql("explain " + sql).first().getString(0)).contains(reason);
      }
    }
  }

  private static List<String> values(String text, String key) {
    String prefix = "-- " + key + ": ";
    return text.lines()
        .filter(line -> line.startsWith(prefix))
        .flatMap(
            line ->
                key.equals("case")
                    ? Stream.of(line.substring(prefix.length()))
                    : Stream.of(line.substring(prefix.length()).split(", ")))
        .toList();
  }
}
