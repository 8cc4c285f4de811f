package dev.longbow.cli;

import dev.longbow.gpu.GpuProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.package$;

/** What one executor has, as a task sees it. */
record DoctorExecutor(
    String name,
    String spark,
    String java,
    String cudf,
    String driver,
    String device,
    boolean hasGpu) {
  private static final long PAUSE_MILLIS = 100;

  /** Spark cannot aim a task at an executor, so this fills every slot a few times over. */
  static List<DoctorExecutor> visitAll(JavaSparkContext context, boolean tryGpu) {
    int tasks = 3 * context.defaultParallelism();
    Map<String, DoctorExecutor> byName = new TreeMap<>();
    context
        .parallelize(Collections.nCopies(tasks, tryGpu), tasks)
        .map(DoctorExecutor::look)
        .collect()
        .forEach(
            seen ->
                byName.putIfAbsent(
                    seen[0],
                    new DoctorExecutor(
                        seen[0],
                        seen[1],
                        seen[2],
                        seen[3],
                        seen[4],
                        seen[5],
                        Boolean.parseBoolean(seen[6]))));
    return List.copyOf(byName.values());
  }

  /** The components as text, because a task's result may go through Kryo, which takes no record. */
  private static String[] look(boolean tryGpu) throws IOException, InterruptedException {
    Thread.sleep(PAUSE_MILLIS);
    GpuProvider gpu = new GpuProvider();
    Optional<String> obstacle = tryGpu ? gpu.whyUnavailable() : Optional.of("the back end is cpu");
    SparkEnv env = SparkEnv.get();
    return new String[] {
      env.executorId() + " on " + env.blockManager().blockManagerId().host(),
      package$.MODULE$.SPARK_VERSION(),
      Runtime.version().toString(),
      cudfVersion(),
      driverVersion(),
      obstacle.orElseGet(gpu::describe),
      String.valueOf(obstacle.isEmpty())
    };
  }

  private static String cudfVersion() throws IOException {
    try (InputStream file =
        GpuProvider.class.getResourceAsStream("/cudf-java-version-info.properties")) {
      if (file == null) {
        return "none";
      }
      Properties build = new Properties();
      build.load(file);
      return build.getProperty("version", "unknown");
    }
  }

  private static String driverVersion() throws IOException {
    Path file = Path.of("/proc/driver/nvidia/version");
    return Files.isReadable(file)
        ? Files.readString(file).lines().findFirst().orElse("unknown")
        : "none";
  }

  String text() {
    return String.join(
        "\n  ",
        "\nExecutor " + name,
        "Spark    " + spark,
        "Java     " + java,
        "cuDF     " + cudf,
        "NVIDIA   " + driver,
        "Device   " + (hasGpu ? device : "none in use: " + device) + "\n");
  }

  List<String> problems(String driversSpark, boolean needsGpu) {
    List<String> problems = new ArrayList<>();
    if (!spark.equals(driversSpark)) {
      problems.add("the driver runs Spark " + driversSpark + "; install one version on every host");
    }
    if (needsGpu && !hasGpu) {
      problems.add(
          "the back end is gpu, but this executor cannot use one; the line above says why");
    }
    return problems;
  }
}
