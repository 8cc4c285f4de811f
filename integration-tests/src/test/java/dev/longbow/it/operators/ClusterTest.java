package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.LongbowPlugin;
import dev.longbow.it.Sessions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Executors in JVMs of their own, which get the jar from the driver, with Kryo and encryption. */
@Tag("slow")
class ClusterTest {
  @Test
  void rowsAreRightThoughAnExecutorIsKilled(@TempDir Path home) throws Exception {
    String classPath = System.getProperty("java.class.path");
    Path jars = Files.createDirectory(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    List<String> shipped = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      Path path = Path.of(entry).toAbsolutePath();
      if (!Files.isRegularFile(path)) {
        directories.add(path.toString());
      } else if (path.getFileName().toString().startsWith("longbow")) {
        shipped.add(path.toString());
      } else if (!Files.exists(jars.resolve(path.getFileName()))) {
        Files.createSymbolicLink(jars.resolve(path.getFileName()), path);
      }
    }
    ProcessBuilder driver =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Sessions.ROOT.resolve("config/spark-jvm.args").toAbsolutePath(),
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-Dspark.master=local-cluster[2,1,1024]",
                "-Dspark.app.name=cluster",
                "-Dspark.ui.enabled=false",
                "-Dspark.plugins=" + LongbowPlugin.class.getName(),
                "-Dspark.jars=" + String.join(",", shipped),
                "-Dspark.executor.extraClassPath=" + String.join(File.pathSeparator, directories),
                "-Dspark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
                "-Dspark.serializer=org.apache.spark.serializer.KryoSerializer",
                "-Dspark.io.encryption.enabled=true",
                "-Dspark.shuffle.io.maxRetries=0",
                "-Dspark.sql.shuffle.partitions=12",
                "-cp",
                classPath,
                ClusterJob.class.getName())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile());
    driver
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_HOSTNAME",
                "localhost"));
    Process process = driver.start();
    try {
      process.waitFor(8, TimeUnit.MINUTES);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    List<String> log = Files.readAllLines(home.resolve("log"));
    String problems =
        log.stream()
            .filter(line -> line.matches("ran .*|.*(WARN|ERROR|Exception).*"))
            .limit(80)
            .collect(Collectors.joining("\n"));
    assertThat(log.stream().filter(line -> line.startsWith("ran ")))
        .as(problems)
        .hasSize(4)
        .allMatch(line -> line.contains("Longbow"));
    assertThat(
            log.stream()
                .filter(line -> line.startsWith("killed ") || line.contains("Lost executor"))
                .collect(Collectors.joining()))
        .as(problems)
        .contains(
            "Lost executor",
            "killed true, same rows true",
            "LongbowShuffledJoin",
            "LongbowBroadcastJoin");
  }
}
