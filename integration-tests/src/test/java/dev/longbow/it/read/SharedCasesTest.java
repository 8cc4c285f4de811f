package dev.longbow.it.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longbow.it.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Files of many writers, each with its right answers, read with the operators on and off. */
@Tag("slow")
class SharedCasesTest {
  private static final Path CASES = Sessions.ROOT.resolve("../shared/fixtures/cases").normalize();
  private static final ObjectMapper JSON = new ObjectMapper();

  @TestFactory
  List<DynamicTest> everyCaseGivesItsRows() throws IOException {
    assumeTrue(Files.isDirectory(CASES), "There are no cases at " + CASES);
    try (Stream<Path> cases = Files.list(CASES)) {
      return cases
          .sorted()
          .map(one -> DynamicTest.dynamicTest(one.getFileName().toString(), () -> check(one)))
          .toList();
    }
  }

  private static void check(Path directory) throws IOException {
    JsonNode description = JSON.readTree(directory.resolve("case.json").toFile());
    SparkSession spark = Sessions.fresh();
    DataFrameReader reader = spark.read().format("longbow");
    description
        .get("options")
        .properties()
        .forEach(o -> reader.option(o.getKey(), o.getValue().asText()));
    reader.load(directory.resolve("data").toString()).createOrReplaceTempView("t");
    assertThat(description.get("checks")).isNotEmpty();
    for (boolean operators : new boolean[] {false, true}) {
      spark.conf().set("spark.longbow.enabled", operators);
      for (JsonNode check : description.get("checks")) {
        String sql = check.get("sql").asText();
        List<List<Object>> rows =
            spark.sql(sql).collectAsList().stream().map(SharedCasesTest::cells).toList();
        assertThat(rows)
            .as("%s, operators %s: %s", directory.getFileName(), operators, sql)
            .isEqualTo(JSON.convertValue(check.get("rows"), List.class));
      }
    }
  }

  private static List<Object> cells(Row row) {
    return IntStream.range(0, row.size()).mapToObj(row::get).toList();
  }
}
