package dev.longbow.datasource.scan;

import java.util.Arrays;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.util.Utils;

/** What a scan shows in the SQL tab. Spark makes each metric anew from the name of its class. */
public enum ScanMetric {
  FILES_READ("filesRead", "files read"),
  FILES_SKIPPED("filesSkipped", "files skipped"),
  BATCHES_READ("batchesRead", "batches read"),
  BATCHES_SKIPPED("batchesSkipped", "batches skipped"),
  BYTES_READ("bytesRead", "bytes read"),
  FILES_UNFINISHED("filesUnfinished", "unfinished files ignored"),
  FILES_UNREADABLE("filesUnreadable", "corrupt or missing files ignored");

  private final String key;
  private final String description;

  ScanMetric(String key, String description) {
    this.key = key;
    this.description = description;
  }

  /** Its name among the metrics of the scan's plan node. */
  public String key() {
    return key;
  }

  static CustomMetric[] all() {
    return Arrays.stream(values())
        .map(metric -> metric == BYTES_READ ? new Bytes() : new Count(metric))
        .toArray(CustomMetric[]::new);
  }

  /** A plain total. */
  public static class Count extends CustomSumMetric {
    private final ScanMetric metric;

    /** For Spark, which only adds values up with an instance made so. */
    public Count() {
      this(FILES_READ);
    }

    Count(ScanMetric metric) {
      this.metric = metric;
    }

    @Override
    public String name() {
      return metric.key;
    }

    @Override
    public String description() {
      return metric.description;
    }
  }

  /** A total shown with a unit. */
  public static final class Bytes extends Count {
    public Bytes() {
      super(BYTES_READ);
    }

    @Override
    public String aggregateTaskMetrics(long[] values) {
      return Utils.bytesToString(Arrays.stream(values).sum());
    }
  }
}
