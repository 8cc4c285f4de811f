package dev.longbow.rules.plan;

import dev.longbow.core.frame.FrameReader;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.BoundedBatches;
import dev.longbow.rules.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.types.DataType;
import scala.Function2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** A plan's output on its way to the driver: not made into rows, but compressed as they are. */
final class Frames {
  private Frames() {}

  static RDD<byte[]> of(FusedPlan plan) {
    return plan.run(
        byte[].class,
        (partition, output) -> {
          BatchStream batches = new BoundedBatches(output);
          FrameWriter writer = new FrameWriter();
          LZ4CompressorWithLength lz4 =
              new LZ4CompressorWithLength(LZ4Factory.fastestInstance().fastCompressor());
          return () -> {
            Batch batch = batches.next();
            if (batch == null) {
              return null;
            }
            writer.encode(batch, 0);
            return lz4.compress(writer.bytes(), 0, writer.length());
          };
        });
  }

  /** Runs a job. */
  static byte[][] collect(RDD<byte[]> frames) {
    Object byTask =
        frames.context().runJob(frames, new ToArray(), ClassTag.<byte[][]>apply(byte[][].class));
    return Stream.of((byte[][][]) byTask).flatMap(Stream::of).toArray(byte[][]::new);
  }

  static BatchStream read(java.util.Iterator<byte[]> frames, List<DataType> types) {
    FrameReader reader = new FrameReader(types);
    LZ4DecompressorWithLength lz4 =
        new LZ4DecompressorWithLength(LZ4Factory.fastestInstance().safeDecompressor());
    return () -> frames.hasNext() ? reader.decode(lz4.decompress(frames.next()), 0) : null;
  }

  /** For a lambda, as in {@code RDD.collect}, Spark would parse its class's file in every job. */
  private record ToArray()
      implements Function2<TaskContext, Iterator<byte[]>, byte[][]>, Serializable {
    @Override
    public byte[][] apply(TaskContext task, Iterator<byte[]> frames) {
      return Scala.list(frames.toSeq()).toArray(byte[][]::new);
    }
  }
}
