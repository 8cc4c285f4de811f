package dev.longbow.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longbow.benchmarks.data.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * A run's directory. Each measurement is saved as it is made, so a run can be stopped or added to.
 */
record Results(Path directory) {
  private static final ObjectMapper JSON = new ObjectMapper();

  void save(Engine engine, Query query, Measurement measurement, String plan) throws IOException {
    Path file = file(engine, query);
    Files.createDirectories(directory.resolve(engine.id()));
    Files.writeString(file.resolveSibling(query.name() + ".plan"), plan);
    JSON.writeValue(file.toFile(), measurement);
  }

  void forget(Engine engine, Query query) throws IOException {
    Files.deleteIfExists(file(engine, query));
  }

  /** The engines' measurements of a query on these tables, in the engines' order. */
  Map<Engine, Measurement> of(Query query, Tables tables) throws IOException {
    Map<Engine, Measurement> measurements = new TreeMap<>();
    for (Engine engine : Engine.values()) {
      Path file = file(engine, query);
      if (Files.exists(file)) {
        measurements.put(engine, JSON.readValue(file.toFile(), Measurement.class));
      }
    }
    measurements.values().removeIf(measurement -> !measurement.tables().equals(tables.label()));
    return measurements;
  }

  /** Where a study's table goes. */
  Path tableOf(String study) {
    return directory.resolve(study + ".md");
  }

  private Path file(Engine engine, Query query) {
    return directory.resolve(engine.id()).resolve(query.name() + ".json");
  }
}
