package dev.longbow.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each module to what docs/architecture.md says it may use. Maven covers the rest. */
class ModulesTest {
  @ParameterizedTest
  @CsvSource({
    "core, ai.rapids org.apache.spark.sql.execution org.apache.spark.sql.catalyst.plans org.apache.parquet org.apache.hadoop,",
    "cpu-exec, ai.rapids org.apache.spark.sql.execution org.apache.spark.sql.catalyst.plans org.apache.parquet org.apache.hadoop,",
    "gpu-exec, org.apache.spark.sql.execution org.apache.spark.sql.catalyst.plans,",
    "datasource, ai.rapids dev.longbow.core.operator dev.longbow.core.pipeline,",
    "datasource, org.apache.spark.sql.execution org.apache.spark.sql.catalyst.plans, write",
    "catalyst-rules, ai.rapids dev.longbow.cpu dev.longbow.gpu,",
    "bundle, ai.rapids,"
  })
  void importsNothingThatItMayNot(String module, String forbidden, String exceptPackage)
      throws IOException {
    List<String> prefixes =
        Stream.of(forbidden.split(" ")).map(name -> "import " + name + ".").toList();
    try (Stream<Path> files = Files.walk(Sessions.ROOT.resolve(module).resolve("src/main"))) {
      List<Path> sources =
          files
              .filter(file -> file.toString().endsWith(".java"))
              .filter(file -> exceptPackage == null || !file.getParent().endsWith(exceptPackage))
              .toList();
      assertThat(sources).isNotEmpty();
      for (Path source : sources) {
        assertThat(Files.readAllLines(source))
            .as("%s", source)
            .noneMatch(line -> prefixes.stream().anyMatch(line::startsWith));
      }
    }
  }
}
