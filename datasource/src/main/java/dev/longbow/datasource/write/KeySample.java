package dev.longbow.datasource.write;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;

/** A uniform sample of one partition's keys, and the count of all its rows. */
record KeySample(List<UnsafeRow> rows, long total) implements Serializable {
  private static final int WANTED_ROWS = 65_536;
  private static final int LEAST_PER_PARTITION = 4;

  /** Samples every partition, in one pass. */
  static List<KeySample> take(Dataset<Row> keys) {
    StructType schema = keys.schema();
    JavaRDD<InternalRow> rows = keys.queryExecution().toRdd().toJavaRDD();
    int size = Math.max(LEAST_PER_PARTITION, WANTED_ROWS / Math.max(1, rows.getNumPartitions()));
    return rows
        .mapPartitions(input -> List.of(new Packed<>(reservoir(input, schema, size))).iterator())
        .collect()
        .stream()
        .map(Packed::unpack)
        .toList();
  }

  /** Li's reservoir sampling, which draws the gap to the next kept row and so only counts most. */
  private static KeySample reservoir(Iterator<InternalRow> input, StructType schema, int size) {
    UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
    SplittableRandom random = new SplittableRandom(TaskContext.getPartitionId());
    List<UnsafeRow> kept = new ArrayList<>();
    double threshold = 1;
    long nextKept = 0;
    long seen = 0;
    while (input.hasNext()) {
      InternalRow row = input.next();
      if (seen++ < nextKept) {
        continue;
      }
      UnsafeRow copy = toUnsafe.apply(row).copy();
      if (kept.size() < size) {
        kept.add(copy);
      } else {
        kept.set(random.nextInt(size), copy);
      }
      if (kept.size() == size) {
        threshold *= Math.exp(Math.log(1 - random.nextDouble()) / size);
        nextKept = seen + (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-threshold));
      }
    }
    return new KeySample(kept, seen);
  }
}
