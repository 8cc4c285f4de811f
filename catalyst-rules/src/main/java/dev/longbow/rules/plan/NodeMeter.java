package dev.longbow.rules.plan;

import dev.longbow.core.pipeline.Meter;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.jdk.javaapi.CollectionConverters;

/** A node's metrics in the SQL tab. */
record NodeMeter(Map<String, SQLMetric> metrics) implements Meter {
  static scala.collection.immutable.Map<String, SQLMetric> create(
      SparkContext context, boolean canSpill) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put("numOutputRows", SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put("time", SQLMetrics.createNanoTimingMetric(context, "time", -1));
    metrics.put("cpuTasks", SQLMetrics.createMetric(context, "tasks on the CPU"));
    metrics.put("gpuTasks", SQLMetrics.createMetric(context, "tasks on the GPU"));
    if (canSpill) {
      metrics.put("spillSize", SQLMetrics.createSizeMetric(context, "spill size", -1));
    }
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(metrics));
  }

  static NodeMeter of(scala.collection.immutable.Map<String, SQLMetric> metrics) {
    return new NodeMeter(new HashMap<>(CollectionConverters.asJava(metrics)));
  }

  @Override
  public void record(String backend, long rows, long nanos, long spilledBytes) {
    add("numOutputRows", rows);
    add("time", nanos);
    add(backend + "Tasks", 1);
    add("spillSize", spilledBytes);
  }

  void add(String name, long value) {
    SQLMetric metric = metrics.get(name);
    if (metric != null) {
      metric.add(value);
    }
  }
}
