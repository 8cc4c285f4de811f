package dev.longbow.benchmarks;

import dev.longbow.benchmarks.data.Tables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** Starts {@link Worker}s, with this JVM's class path and the flags that spark-submit would add. */
record Launcher(Options options) {
  /** Whether the task succeeded. Progress goes to the terminal, and Spark's log to the results. */
  boolean run(String task, Optional<Path> extraJar) throws IOException, InterruptedException {
    Path results = options.results().directory();
    Path log = results.resolve(task + ".log");
    Path scratch = Files.createTempDirectory(Files.createDirectories(options.data()), "scratch");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.add("-Xmx" + options.heap());
    command.add("-Dlog4j2.configurationFile=benchmark-log4j2.properties");
    options
        .flightRecorderSettings()
        .ifPresent(
            settings ->
                command.add(
                    "-XX:StartFlightRecording=settings=%s,filename=%s"
                        .formatted(settings, results.resolve(task + ".jfr"))));
    command.addAll(options.jvmFlags());
    command.add("-cp");
    command.add(
        System.getProperty("java.class.path")
            + extraJar.map(jar -> File.pathSeparator + jar).orElse(""));
    command.addAll(List.of(Worker.class.getName(), task, scratch.toString()));
    command.addAll(options.line());
    ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    try {
      boolean succeeded = await(builder);
      if (!succeeded) {
        System.err.println(task + " failed; its log is " + log);
      }
      return succeeded;
    } finally {
      Tables.delete(scratch);
    }
  }

  /** The jar that an engine needs, which Maven fetches unless it is in the jars directory. */
  Optional<Path> jarOf(Engine engine) throws IOException, InterruptedException {
    String artifact = engine.artifact().orElse(null);
    if (artifact == null) {
      return Optional.empty();
    }
    if (find(artifact).isEmpty()) {
      System.err.println("Fetching " + artifact);
      await(
          new ProcessBuilder(
                  "mvn",
                  "-q",
                  "-B",
                  // Later versions want the parent POM of RAPIDS, which is not published.
                  "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy",
                  "-Dartifact=" + artifact,
                  "-DoutputDirectory=" + options.jars())
              .directory(options.jars().toFile())
              .redirectOutput(ProcessBuilder.Redirect.INHERIT));
    }
    return Optional.of(
        find(artifact).orElseThrow(() -> new IOException("Maven could not fetch " + artifact)));
  }

  /** Any classifier will do, so that a user can put in the cuDF jar that fits the driver. */
  private Optional<Path> find(String artifact) throws IOException {
    String[] coordinates = artifact.split(":", -1);
    String prefix = coordinates[1] + "-" + coordinates[2];
    try (Stream<Path> files = Files.list(Files.createDirectories(options.jars()))) {
      return files.filter(file -> file.getFileName().toString().startsWith(prefix)).findAny();
    }
  }

  private static boolean await(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.start();
    Thread stopper = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(stopper);
    process.getErrorStream().transferTo(System.err);
    int status = process.waitFor();
    Runtime.getRuntime().removeShutdownHook(stopper);
    return status == 0;
  }
}
