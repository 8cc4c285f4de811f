package dev.longbow.core.partition;

import dev.longbow.core.frame.FrameReader;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Picker;
import dev.longbow.core.vector.RowBuffer;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/**
 * Sort keys drawn evenly from each input partition. A sample is plain bytes, which any of Spark's
 * serializers can carry: how many rows each drawn one stands for, then a frame.
 */
public final class RangeSample {
  private RangeSample() {}

  /** Draws about {@code size} rows, if there are as many, and at most twice that. */
  public static byte[] draw(
      BatchStream input, List<SortKey> order, List<DataType> keyTypes, int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Scratch scratch = new Scratch();
    RowBuffer drawn = new RowBuffer(keyTypes);
    long stride = 1;
    long next = 0;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      int[] rows = scratch.ints(batch.rows());
      int count = 0;
      for (; next < batch.rows(); next += 1 + random.nextLong(2 * stride - 1)) {
        rows[count++] = (int) next;
      }
      next -= batch.rows();
      if (count > 0) {
        List<Vector> keys = new ArrayList<>();
        for (SortKey key : order) {
          keys.add(batch.column(key.column(), rows, count, scratch.child(keys.size())));
        }
        drawn.append(Batch.of(count, keys));
      }
      while (drawn.rows() > 2 * size) {
        int[] kept = IntStream.range(0, drawn.rows() / 2).map(i -> 2 * i).toArray();
        Batch half = new Picker().pick(drawn.build(), kept, kept.length);
        drawn.clear();
        drawn.append(half);
        stride *= 2;
      }
    }
    FrameWriter writer = new FrameWriter();
    writer.encode(drawn.build(), Long.BYTES);
    Words.putLong(writer.bytes(), 0, stride);
    return Arrays.copyOf(writer.bytes(), writer.length());
  }

  /** Cuts the keys' range into at most {@code partitions} parts of about equal weight. */
  public static RangePartitioner cut(
      List<byte[]> samples, List<SortKey> order, List<DataType> keyTypes, int partitions) {
    RowBuffer all = new RowBuffer(keyTypes);
    List<Long> weights = new ArrayList<>();
    for (byte[] sample : samples) {
      Batch rows = new FrameReader(keyTypes).decode(sample, Long.BYTES);
      all.append(rows);
      weights.addAll(Collections.nCopies(rows.rows(), Words.getLong(sample, 0)));
    }
    Batch keys = all.build();
    Comparator<Integer> byKeys =
        (a, b) -> {
          int result = 0;
          for (int k = 0; k < order.size() && result == 0; k++) {
            result = RowOrder.compare(order.get(k), keys.column(k), a, keys.column(k), b);
          }
          return result;
        };
    double step = weights.stream().mapToDouble(Long::doubleValue).sum() / partitions;
    RowBuffer bounds = new RowBuffer(keyTypes);
    double passed = 0;
    int previous = -1;
    for (int row : IntStream.range(0, keys.rows()).boxed().sorted(byKeys).toList()) {
      passed += weights.get(row);
      if (bounds.rows() < partitions - 1
          && passed >= step * (bounds.rows() + 1)
          && (previous < 0 || byKeys.compare(previous, row) < 0)) {
        bounds.append(keys, row, 1);
        previous = row;
      }
    }
    return new RangePartitioner(order, keyTypes, bounds.build());
  }
}
