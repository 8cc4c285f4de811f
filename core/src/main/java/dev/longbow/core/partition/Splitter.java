package dev.longbow.core.partition;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.BoundedBatches;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Picker;
import dev.longbow.core.vector.RowBuffer;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Sizes;
import dev.longbow.core.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Regroups a stream into batches that each belong to one partition, keeping the order of a
 * partition's rows. It holds a bounded amount, however many partitions there are.
 */
public final class Splitter implements BatchStream {
  private static final int ROWS_PER_PARTITION = 4096;
  private static final long MAX_BUFFERED_BYTES = 32 << 20;

  private final BatchStream input;
  private final Partitioner partitioner;
  private final RowBuffer buffer;
  private final Scratch scratch = new Scratch();
  private final Picker picker = new Picker();
  private final VectorBuilder targets = new VectorBuilder(DataTypes.IntegerType);

  /** Where each partition's rows end in {@link #grouped}. */
  private final int[] ends;

  private Batch buffered;
  private int[] grouped = {};
  private int position;
  private int partition;
  private long bytesAsRows;

  /** Keeps the first columns, of the given types; the partitioner may look at later ones too. */
  public Splitter(BatchStream input, List<DataType> types, Partitioner partitioner) {
    this.input = new BoundedBatches(input);
    this.partitioner = partitioner;
    buffer = new RowBuffer(types);
    buffered = buffer.build();
    ends = new int[partitioner.partitions()];
  }

  /** The partition of the last batch. */
  public int partition() {
    return partition;
  }

  /** What the rows taken in so far would weigh as Spark's. */
  public long bytesAsRows() {
    return bytesAsRows;
  }

  @Override
  public @Nullable Batch next() {
    if (position == buffered.rows() && !refill()) {
      return null;
    }
    while (ends[partition] == position) {
      partition++;
    }
    int count = Math.min(ends[partition] - position, 2 * ROWS_PER_PARTITION);
    int[] rows = scratch.child(0).ints(count);
    System.arraycopy(grouped, position, rows, 0, count);
    position += count;
    return picker.pick(buffered, rows, count);
  }

  private boolean refill() {
    buffer.clear();
    targets.clear();
    long bytes = 0;
    while (buffer.rows() < (long) ends.length * ROWS_PER_PARTITION && bytes < MAX_BUFFERED_BYTES) {
      Batch batch = input.next();
      if (batch == null) {
        break;
      }
      buffer.append(batch);
      int[] assigned = scratch.child(0).ints(batch.rows());
      partitioner.assign(batch, assigned);
      targets.append(new IntVector(DataTypes.IntegerType, batch.rows(), assigned, null));
      bytes = Sizes.asRows(buffer.build());
    }
    bytesAsRows += bytes;
    buffered = buffer.build();
    group(((IntVector) targets.build()).values(), buffered.rows());
    position = 0;
    partition = 0;
    return buffered.rows() > 0;
  }

  private void group(int[] assigned, int rows) {
    Arrays.fill(ends, 0);
    for (int row = 0; row < rows; row++) {
      ends[assigned[row]]++;
    }
    int start = 0;
    for (int i = 0; i < ends.length; i++) {
      int count = ends[i];
      ends[i] = start;
      start += count;
    }
    grouped = scratch.ints(rows);
    for (int row = 0; row < rows; row++) {
      grouped[ends[assigned[row]]++] = row;
    }
  }
}
