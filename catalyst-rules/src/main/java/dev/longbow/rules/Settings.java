package dev.longbow.rules;

import dev.longbow.core.pipeline.Backends;
import dev.longbow.rules.linkage.Linkage;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Longbow's operator settings, read from a session when a plan is made. */
public final class Settings {
  public static final Setting ENABLED =
      new Setting("spark.longbow.enabled", "true", "`false` leaves every plan to Spark.");
  public static final Setting BACKEND =
      new Setting(
          "spark.longbow.backend",
          "auto",
          "`auto` uses an executor's GPU if it has one; `gpu` fails where there is none; `cpu`.");
  public static final Setting OPERATOR_MEMORY =
      new Setting(
          "spark.longbow.operatorMemory",
          "1g",
          "The most that one operator holds in a task, if Spark grants it. At most `1g`.");

  public static final Setting PARQUET =
      new Setting(
          "spark.longbow.parquet.enabled",
          "true",
          "`false` leaves to Spark the decoding of `format(\"parquet\")` scans.");

  /** Keeps every array of an operator well within Java's limit. */
  private static final long MAX_OPERATOR_MEMORY = 1L << 30;

  private final SQLConf conf;

  public record Setting(String key, String defaultValue, String meaning) {}

  /** The kinds of operator, each of which can be switched off. */
  public enum Operator {
    FILTER("filter", "filters"),
    PROJECT("project", "projections, and the expansions of rollups and several DISTINCTs"),
    EXPLODE("explode", "`explode` and `posexplode`"),
    AGGREGATE("aggregate", "aggregates"),
    BROADCAST_JOIN("broadcastJoin", "broadcast hash joins"),
    LOCAL_BUILD("localBuild", "the reading of a small join side, which it then broadcasts"),
    SHUFFLED_JOIN("shuffledJoin", "sort-merge and shuffled hash joins"),
    SMALL_SIDE_FIRST("smallSideFirst", "the order in which a join's sides are shuffled"),
    SORT("sort", "sorts"),
    TOP_N("topN", "top-N per group and `ORDER BY ... LIMIT`"),
    RANK("rank", "ranking functions"),
    WINDOW("window", "windows that aggregate"),
    EXCHANGE("exchange", "shuffles and `coalesce`"),
    COLLECT("collect", "the sending of a result to the driver");

    private final String name;
    private final String what;

    Operator(String name, String what) {
      this.name = name;
      this.what = what;
    }

    public Setting setting() {
      return new Setting(
          "spark.longbow." + name + ".enabled", "true", "`false` leaves to Spark " + what + ".");
    }
  }

  public Settings(SQLConf conf) {
    this.conf = conf;
  }

  public static List<Setting> all() {
    return Stream.concat(
            Stream.of(ENABLED, BACKEND, OPERATOR_MEMORY, PARQUET),
            Arrays.stream(Operator.values()).map(Operator::setting))
        .toList();
  }

  public boolean isOn(Setting setting) {
    return Boolean.parseBoolean(oneOf(setting, List.of("true", "false")))
        && Linkage.allows(setting);
  }

  public Backends.Choice backend() {
    return Backends.Choice.valueOf(
        oneOf(BACKEND, List.of("auto", "gpu", "cpu")).toUpperCase(Locale.ROOT));
  }

  public long operatorMemory() {
    return Math.min(MAX_OPERATOR_MEMORY, JavaUtils.byteStringAsBytes(value(OPERATOR_MEMORY)));
  }

  private String oneOf(Setting setting, List<String> allowed) {
    String value = value(setting).strip().toLowerCase(Locale.ROOT);
    if (!allowed.contains(value)) {
      throw new IllegalArgumentException(
          setting.key + " must be one of " + allowed + ", but is '" + value(setting) + "'");
    }
    return value;
  }

  private String value(Setting setting) {
    return conf.getConfString(setting.key, setting.defaultValue);
  }
}
