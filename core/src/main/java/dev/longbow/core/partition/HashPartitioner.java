package dev.longbow.core.partition;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.SparkHash;
import java.util.Arrays;
import java.util.List;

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
      SparkHash.mixMurmur3(batch.column(key), into);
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
}
