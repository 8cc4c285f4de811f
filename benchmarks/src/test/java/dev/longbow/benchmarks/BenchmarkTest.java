package dev.longbow.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchmarkTest {
  @Test
  @Tag("slow")
  void runsEachEngineAndComparesTheirRows(@TempDir Path data) throws Exception {
    Path duckDb =
        Path.of(DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path jars = Files.createDirectory(data.resolve("jars"));
    Files.createSymbolicLink(jars.resolve(duckDb.getFileName()), duckDb);
    String options =
        "--scale 0.01 --repeats 1 --heap 1g --jvm -XX:TieredStopAtLevel=1"
            + " --engines spark,duckdb,arrow,parquet --suites ssb.3.1,scan,topn,join,sort,nightly";
    List<String> line = new ArrayList<>(List.of(options.split(" ")));
    line.addAll(List.of("--data", data.toString(), "--results", data.resolve("run").toString()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    int status = Benchmark.run(line, new PrintStream(out, true, StandardCharsets.UTF_8));

    String report = out.toString(StandardCharsets.UTF_8);
    assertThat(status).as(report).isZero();
    assertThat(report)
        .contains("DuckDB", "Longbow, Arrow", "the same rows for all 12 queries")
        .doesNotContain("`BatchScan`")
        .containsPattern("`sort` +\\| [\\d.]+ +(\\| [\\d.]+ \\([\\d.]+x\\) +){3}\\|");
    assertThat(data.resolve("run/report.md")).hasContent(report);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--suites nope", "--engines nope", "--scale 0", "--repeats", "--nope 1"})
  void refusesAWrongOptionBeforeAnyWork(String option, @TempDir Path data) throws Exception {
    List<String> line = new ArrayList<>(List.of("--data", data.toString()));
    line.addAll(List.of(option.split(" ")));
    assertThat(Benchmark.run(line, System.out)).isEqualTo(2);
    assertThat(data).isEmptyDirectory();
  }
}
