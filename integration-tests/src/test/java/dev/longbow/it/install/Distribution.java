package dev.longbow.it.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the programs of an environment that has PySpark, in a directory, and ends them. */
final class Distribution implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Path bin;
  private final Path directory;
  private final List<Process> started = new ArrayList<>();

  /** Skips the test unless the variable names such an environment. */
  Distribution(String variable, Path directory) throws IOException {
    String prefix = System.getenv(variable);
    assumeTrue(prefix != null, "Set " + variable + " to an environment with PySpark; see .ci/run");
    assumeTrue(Runtime.version().feature() <= 21, "That PySpark runs on Java 17 or 21");
    bin = Path.of(prefix, "bin");
    this.directory = directory;
    Files.writeString(directory.resolve("spark-defaults.conf"), "spark.ui.enabled false\n");
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Runs a program to its successful end, and returns what it printed. */
  String run(String program, Object... arguments) throws IOException, InterruptedException {
    Process process = start(program, arguments);
    boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(ended && process.exitValue() == 0).as(log(process)).isTrue();
    return log(process);
  }

  /** Starts a server, and waits until it listens. */
  void serve(int port, String program, Object... arguments)
      throws IOException, InterruptedException {
    Process server = start(program, arguments);
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!listens(port)) {
      assertThat(server.isAlive() && Instant.now().isBefore(deadline)).as(log(server)).isTrue();
      Thread.sleep(200);
    }
  }

  private static boolean listens(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }

  private Process start(String program, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(bin.resolve(program).toString()));
    List.of(arguments).forEach(argument -> command.add(argument.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log" + started.size()).toFile());
    Map<String, String> environment = builder.environment();
    environment.remove("SPARK_HOME");
    environment.put("PATH", bin + ":" + environment.get("PATH"));
    environment.put("PYSPARK_PYTHON", bin.resolve("python").toString());
    environment.put("SPARK_CONF_DIR", directory.toString());
    environment.put("SPARK_LOCAL_HOSTNAME", "localhost");
    environment.put("SPARK_MASTER_OPTS", "-Dspark.master.rest.enabled=false");
    environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    // An environment that has a Java of its own uses that.
    environment.put(
        "JAVA_HOME",
        Files.exists(bin.resolve("java"))
            ? bin.getParent().toString()
            : System.getProperty("java.home"));
    Process process = builder.start();
    started.add(process);
    return process;
  }

  private String log(Process process) throws IOException {
    return Files.readString(directory.resolve("log" + started.indexOf(process)));
  }

  @Override
  public void close() {
    for (Process process : started) {
      List<ProcessHandle> below = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      below.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
