package dev.longbow.rules.plan;

import dev.longbow.core.frame.FrameReader;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.partition.HashPartitioner;
import dev.longbow.core.partition.Partitioner;
import dev.longbow.core.partition.Splitter;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames through Spark's own row shuffle, one row a frame. The row's only field is a number
 * that Spark hashes to the wanted partition; the frame follows it.
 */
final class FrameRows {
  /** The row's null bits and its field. */
  private static final int HEADER_BYTES = 16;

  private FrameRows() {}

  static Supplier<@Nullable InternalRow> write(
      BatchStream batches,
      List<DataType> types,
      Partitioner partitioner,
      int partitions,
      NodeMeter meter) {
    Splitter splitter = new Splitter(batches, types, partitioner);
    int[] addresses = addresses(partitions);
    FrameWriter frames = new FrameWriter();
    UnsafeRow row = new UnsafeRow(1);
    return () -> {
      long before = splitter.bytesAsRows();
      Batch batch = splitter.next();
      meter.add("dataSize", splitter.bytesAsRows() - before);
      if (batch == null) {
        return null;
      }
      meter.add("numOutputRows", batch.rows());
      frames.encode(batch, HEADER_BYTES);
      row.pointTo(frames.bytes(), frames.length());
      row.setInt(0, addresses[splitter.partition()]);
      return row;
    };
  }

  static RDD<ColumnarBatch> read(RDD<InternalRow> rows, List<DataType> types) {
    return Tasks.run(
        List.of(rows),
        ColumnarBatch.class,
        (partition, inputs) -> {
          FrameReader frames = new FrameReader(types);
          // Spark's deserializer reads each row into the start of a byte array.
          return Tasks.toSpark(
              () ->
                  inputs.get(0).hasNext()
                      ? frames.decode(
                          (byte[]) ((UnsafeRow) inputs.get(0).next()).getBaseObject(), HEADER_BYTES)
                      : null,
              List.of());
        });
  }

  /** For each partition, a number whose hash leads there. */
  private static int[] addresses(int partitions) {
    int[] addresses = new int[partitions];
    for (int candidate = 1, missing = partitions; missing > 0; candidate++) {
      int partition =
          Math.floorMod(Murmur3_x86_32.hashInt(candidate, HashPartitioner.SPARK_SEED), partitions);
      if (addresses[partition] == 0) {
        addresses[partition] = candidate;
        missing--;
      }
    }
    return addresses;
  }
}
