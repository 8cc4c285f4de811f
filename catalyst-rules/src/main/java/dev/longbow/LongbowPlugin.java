package dev.longbow;

import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/** The class to name in {@code spark.plugins}: adds {@link LongbowExtensions} to the user's own. */
public final class LongbowPlugin implements SparkPlugin {
  private static final String EXTENSIONS = "spark.sql.extensions";

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext context, PluginContext plugin) {
        SparkConf conf = context.conf();
        String theirs = conf.get(EXTENSIONS, "").strip();
        String ours = LongbowExtensions.class.getName();
        if (!List.of(theirs.split("\\s*,\\s*")).contains(ours)) {
          conf.set(EXTENSIONS, theirs.isEmpty() ? ours : theirs + "," + ours);
        }
        return Map.of();
      }
    };
  }

  @Override
  public @Nullable ExecutorPlugin executorPlugin() {
    return null;
  }
}
