package dev.longbow.datasource.io;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;

/**
 * A Hadoop configuration as its differences from the defaults: a few dozen strings, which travel
 * with a task for far less than a broadcast costs.
 */
public record HadoopSettings(Map<String, String> changed) implements Serializable {
  /** For local files, which need none. */
  public static final HadoopSettings NONE = new HadoopSettings(Map.of());

  private record Built(HadoopSettings settings, Configuration configuration) {}

  private static final AtomicReference<Built> LAST = new AtomicReference<>();

  /** What a configuration sets beyond Hadoop's own defaults, with overrides on top. */
  public static HadoopSettings of(Configuration base, Map<String, String> overrides) {
    Map<String, String> changed = new HashMap<>();
    for (Map.Entry<String, String> entry : base) {
      String[] sources = base.getPropertySources(entry.getKey());
      if (sources == null
          || sources.length == 0
          || !sources[sources.length - 1].endsWith("-default.xml")) {
        changed.put(entry.getKey(), entry.getValue());
      }
    }
    changed.putAll(overrides);
    return new HadoopSettings(changed);
  }

  Configuration configuration() {
    Built last = LAST.get();
    if (last == null || !last.settings().equals(this)) {
      Configuration configuration = new Configuration();
      changed.forEach(configuration::set);
      last = new Built(this, configuration);
      LAST.set(last);
    }
    return last.configuration();
  }

  /** Leaves out the values, which may be secrets. */
  @Override
  public String toString() {
    return changed.keySet().toString();
  }
}
