package dev.longbow.core.partition;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.SparkHash;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Spark's Murmur3 partitioning. With {@link #SPARK_SEED} each row lands where Spark's own exchange
 * would put it. With no keys, all rows land together.
 */
public record HashPartitioner(List<Integer> keys, int partitions, int seed) implements Partitioner {
  public static final int SPARK_SEED = 42;

  @Override
  public void assign(Batch batch, int[] into) {
    int rows = batch.rows();
    Arrays.fill(into, 0, rows, seed);
    for (int key : keys) {
      mix(batch.column(key), into);
    }
    if (Integer.bitCount(partitions) == 1) {
      for (int row = 0; row < rows; row++) {
        into[row] &= partitions - 1;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        int remainder = into[row] % partitions;
        into[row] = remainder + (remainder >> 31 & partitions);
      }
    }
  }

  private static void mix(Vector column, int[] hashes) {
    int size = column.size();
    if (column instanceof IntVector ints && column.nulls() == null) {
      int[] values = ints.values();
      for (int row = 0; row < size; row++) {
        hashes[row] = Murmur3_x86_32.hashInt(values[row], hashes[row]);
      }
    } else if (column instanceof LongVector longs && column.nulls() == null) {
      long[] values = longs.values();
      for (int row = 0; row < size; row++) {
        hashes[row] = Murmur3_x86_32.hashLong(values[row], hashes[row]);
      }
    } else {
      for (int row = 0; row < size; row++) {
        hashes[row] = (int) SparkHash.MURMUR3.of(column, row, hashes[row]);
      }
    }
  }
}
