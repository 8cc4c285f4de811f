package dev.longbow.it.read;

import dev.longbow.it.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts programs whose jars the build fetches but keeps off the tests' class path. */
final class ChildJvm {
  private static final Path JARS = Sessions.ROOT.resolve("integration-tests/target/child-jars");

  private ChildJvm() {}

  static String jar(String name) {
    return JARS.resolve(name + ".jar").toAbsolutePath().toString();
  }

  /** Runs {@code java} in a directory, with its output in the file {@code log} there. */
  static Process start(Path directory, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("log").toFile())
        .start();
  }
}
