package dev.longbow.benchmarks.judge;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** One of Spark's SQL test files: its statements, and the settings they are meant to run under. */
record Script(String name, Map<String, String> settings, List<String> statements) {
  private static final Path INPUTS = resource("/sql-tests/inputs");

  /** The files' paths, without the extension. */
  static List<String> names() throws IOException {
    try (Stream<Path> files = Files.walk(INPUTS)) {
      return files
          .map(file -> INPUTS.relativize(file).toString())
          .filter(name -> name.endsWith(".sql"))
          .map(name -> name.replaceFirst("\\.sql$", ""))
          .sorted()
          .toList();
    }
  }

  static Script read(String name) throws IOException {
    return parse(name, Files.readAllLines(INPUTS.resolve(name + ".sql")));
  }

  static Script parse(String name, List<String> lines) throws IOException {
    Map<String, String> settings = settingsOfFolder(name);
    List<String> statements = new ArrayList<>();
    StringBuilder code = new StringBuilder();
    boolean delimited = false;
    for (String line : lines) {
      if (line.startsWith("--IMPORT ")) {
        statements.addAll(read(line.replaceAll("^--IMPORT +|\\.sql *$", "")).statements);
      } else if (line.startsWith("--SET ")) {
        for (String setting : line.substring("--SET ".length()).split(",")) {
          String[] pair = setting.split("=", 2);
          settings.put(pair[0].strip(), pair[1].strip());
        }
      } else if (line.startsWith("--QUERY-DELIMITER-")) {
        statements.addAll(delimited ? whole(code) : split(code));
        code.setLength(0);
        delimited = !delimited;
      } else if (delimited || !line.strip().startsWith("--")) {
        code.append(line).append('\n');
      }
    }
    statements.addAll(split(code));
    return new Script(name, settings, statements);
  }

  /** A file or folder that the build took from Spark's test jar. */
  static Path resource(String name) {
    URL found = Script.class.getResource(name);
    try {
      return Path.of(Objects.requireNonNull(found, name + " is not on the class path").toURI());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  private static Map<String, String> settingsOfFolder(String name) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.sql.session.timeZone", "America/Los_Angeles");
    settings.put("spark.sql.ansi.enabled", String.valueOf(!name.startsWith("nonansi/")));
    if (name.startsWith("postgreSQL/")) {
      settings.put("spark.sql.legacy.interval.enabled", "true");
    } else if (name.startsWith("timestampNTZ/")) {
      settings.put("spark.sql.timestampType", "TIMESTAMP_NTZ");
    }
    return settings;
  }

  private static List<String> whole(CharSequence code) {
    return List.of(code.toString().strip().replaceFirst(";$", ""));
  }

  private static List<String> split(CharSequence code) {
    return Stream.of(code.toString().split("(?<!\\\\);"))
        .map(String::strip)
        .filter(sql -> !sql.lines().allMatch(line -> line.strip().startsWith("--")))
        .toList();
  }
}
