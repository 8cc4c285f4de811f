package dev.longbow.rules.plan;

import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.rules.Scala;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;

/** All partitions of one of Spark's own small file scans, read and filtered inside one task. */
record FileBuildRows(RDD<ColumnarBatch> scan, List<Partition> partitions, Pipeline pipeline)
    implements SharedJoinStep.BuildRows {

  static FileBuildRows of(FusedPlan plan) {
    RDD<ColumnarBatch> scan = plan.source().executeColumnar();
    // An RDD knows its parent on an executor only if it was asked for it on the driver.
    scan.dependencies();
    return new FileBuildRows(scan, List.of(scan.partitions()), plan.pipeline());
  }

  @Override
  public BatchStream open() {
    return pipeline.run(this::read, null);
  }

  private BatchStream read(ScanRequest request) {
    Iterator<ColumnarBatch> all =
        Scala.seq(partitions).iterator().flatMap(part -> scan.iterator(part, TaskContext.get()));
    return Tasks.fromSpark(all, pipeline.input(), request);
  }
}
