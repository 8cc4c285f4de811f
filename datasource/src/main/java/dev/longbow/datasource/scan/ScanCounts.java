package dev.longbow.datasource.scan;

import dev.longbow.datasource.listing.Tolerance;
import java.util.EnumMap;
import java.util.Map;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** One task's, or the planner's, share of each metric. */
final class ScanCounts {
  private record Value(String name, long value) implements CustomTaskMetric {}

  private final Map<ScanMetric, Long> counts = new EnumMap<>(ScanMetric.class);

  void add(ScanMetric metric, long amount) {
    counts.merge(metric, amount, Long::sum);
  }

  void add(Tolerance.Excuse excuse) {
    boolean unfinished = excuse == Tolerance.Excuse.UNFINISHED;
    add(unfinished ? ScanMetric.FILES_UNFINISHED : ScanMetric.FILES_UNREADABLE, 1);
  }

  CustomTaskMetric[] values() {
    return counts.entrySet().stream()
        .map(count -> new Value(count.getKey().key(), count.getValue()))
        .toArray(CustomTaskMetric[]::new);
  }
}
