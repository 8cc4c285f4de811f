package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.FileFormat;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Files from and for other tools. */
@Tag("slow")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ArrowPeersTest {
  private static final Path ROOT = Path.of(System.getProperty("longbow.root", ".."));
  private static final Path FIXTURES = ROOT.resolve("../shared/fixtures");
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;

  private static String python(Object... arguments) throws IOException, InterruptedException {
    String python = System.getenv("LONGBOW_PYTHON");
    assumeTrue(python != null, "Set LONGBOW_PYTHON to a Python that has pyarrow");
    List<String> command =
        new ArrayList<>(List.of(python, ROOT + "/datasource/src/test/python/arrow_peers.py"));
    Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static List<Path> arrowFiles(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(path -> path.toString().matches(".*\\.(arrows?|feather)"))
          .sorted()
          .toList();
    }
  }

  @Test
  void whatOthersWriteIsReadRightAndSurvivesDamage() throws Exception {
    python("write", folder);
    assertThat(arrowFiles(folder)).hasSizeGreaterThanOrEqualTo(15);
    for (Path path : arrowFiles(folder)) {
      byte[] file = Files.readAllBytes(path);
      String name = path.getFileName().toString();
      File values = folder.resolve(name.replace(".arrow", ".json")).toFile();
      assertThat(new ArrowFormat().recognises(ByteBuffer.wrap(file, 0, FileFormat.HEAD_BYTES)))
          .as(name)
          .isTrue();
      Tables.assertHolds(
          file, JSON.readValue(values, new TypeReference<>() {}), new Random(1), name);
      Mutations.fuzz(file, name.startsWith("rare") ? 300 : 30, name);
    }
  }

  @Test
  void whatWeWriteIsReadByOthers() throws Exception {
    Random random = new Random(2);
    for (String codec : List.of("none", "lz4", "zstd")) {
      for (int rows : new int[] {0, 1, 120}) {
        List<Vector> columns = RandomColumns.ofEveryType(random, rows);
        save(codec + rows + "plain", Tables.options(codec, 50), columns);
        save(codec + rows + "encoded", Tables.options(codec, 50, "c0", "c1"), columns);
      }
      save(
          codec + "large",
          Tables.options(codec, 65_536),
          List.of(
              Tables.vector(DataTypes.LongType, 30_000, row -> random.nextLong(1L << (row % 63)))));
    }
    assertThat(python("read", folder).lines().filter(line -> line.contains("read by"))).hasSize(21);
  }

  private void save(String name, ArrowWriteOptions options, List<Vector> columns)
      throws IOException {
    Files.write(folder.resolve(name + ".arrow"), Tables.write(options, columns));
    JSON.writeValue(folder.resolve(name + ".json").toFile(), Tables.plain(columns));
  }

  @Test
  void aCopyThatKeepsAllOurMetadataIsNotBelieved() throws Exception {
    Path file = folder.resolve("ours.arrow");
    Files.write(
        file,
        Tables.write(
            Tables.options("none", 2), List.of(Tables.vectorOf(DataTypes.LongType, 1L, 2L, 3L))));
    python("negate", folder);
    byte[] copy = Files.readAllBytes(file);
    assertThat(Tables.read(copy)).hasToString("[[-1, -2, -3]]");
    assertThat(new MemorySource(copy).open().bounds(0, 0).min()).isNull();
  }

  @Test
  void pgStromsMisalignedFileIsRead() throws IOException {
    assumeTrue(Files.exists(FIXTURES), "There are no fixtures at " + FIXTURES);
    assertThat(Tables.read(Files.readAllBytes(FIXTURES.resolve("pg-strom/uint8_test.arrow"))))
        .hasToString(
            "[[0, 255, null], [0, 32767, null], [0, 2147483647, null], [0, 4294967295, null]]");
  }

  @Test
  void fixturesReadAlikeInPartsAndSurviveDamage() throws IOException {
    assumeTrue(Files.exists(FIXTURES), "There are no fixtures at " + FIXTURES);
    for (Path path : arrowFiles(FIXTURES)) {
      byte[] file = Files.readAllBytes(path);
      Tables.assertHolds(file, Tables.read(file), new Random(1), path.toString());
      Mutations.fuzz(file, 40, path.toString());
    }
  }
}
