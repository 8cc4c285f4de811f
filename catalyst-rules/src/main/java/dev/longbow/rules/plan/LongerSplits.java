package dev.longbow.rules.plan;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/**
 * Joins neighbouring splits of one of Spark's file scans. Spark sizes them by whole files, so a
 * task that reads a few columns, or a few tiny files, would spend much of its time starting and
 * ending.
 */
final class LongerSplits implements PartitionCoalescer, Serializable {
  private static final long serialVersionUID = 1;

  /** Columns differ in size more than their types tell. */
  private static final double LEAST_SHARE_READ = 1.0 / 8;

  private LongerSplits() {}

  /** The scan's batches, with about as many bytes read by a task as Spark allows a split. */
  static RDD<ColumnarBatch> of(FileSourceScanExec scan, RDD<ColumnarBatch> batches) {
    if (!(scan.outputPartitioning() instanceof UnknownPartitioning)) {
      return batches;
    }
    SQLConf conf = scan.conf();
    int cores =
        conf.filesMinPartitionNum().isDefined()
            ? (Integer) conf.filesMinPartitionNum().get()
            : batches.context().defaultParallelism();
    double share =
        Math.max(
            LEAST_SHARE_READ,
            shareOfData(batches.partitions(), conf.filesOpenCostInBytes())
                * scan.requiredSchema().defaultSize()
                / Math.max(1.0, scan.relation().dataSchema().defaultSize()));
    double tasks = Math.ceil(batches.getNumPartitions() * share / cores) * cores;
    return tasks < batches.getNumPartitions()
        ? batches.coalesce((int) tasks, false, Option.apply(new LongerSplits()), null)
        : batches;
  }

  /** How much of what Spark counted is data. The rest is its charge for opening each file. */
  private static double shareOfData(Partition[] splits, long openCost) {
    double data = Stream.of(splits).mapToDouble(LongerSplits::bytes).sum();
    double files =
        Stream.of(splits).mapToInt(split -> ((FilePartition) split).files().length).sum();
    return data / Math.max(1, data + files * openCost);
  }

  @Override
  public PartitionGroup[] coalesce(int count, RDD<?> scan) {
    double total = Stream.of(scan.partitions()).mapToDouble(LongerSplits::bytes).sum();
    Map<Integer, PartitionGroup> groups = new LinkedHashMap<>();
    double before = 0;
    for (Partition split : scan.partitions()) {
      int group = (int) ((before + bytes(split) / 2) / total * count);
      groups
          .computeIfAbsent(group, first -> new PartitionGroup(hostOf(split)))
          .partitions()
          .addOne(split);
      before += bytes(split);
    }
    return groups.values().toArray(PartitionGroup[]::new);
  }

  private static Option<String> hostOf(Partition split) {
    return Option.apply(
        Stream.of(((FilePartition) split).preferredLocations()).findFirst().orElse(null));
  }

  private static double bytes(Partition split) {
    return 1.0
        + Stream.of(((FilePartition) split).files()).mapToLong(PartitionedFile::length).sum();
  }
}
