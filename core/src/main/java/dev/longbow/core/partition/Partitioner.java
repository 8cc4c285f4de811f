package dev.longbow.core.partition;

import dev.longbow.core.vector.Batch;
import java.io.Serializable;

/** Decides which partition each row goes to. One instance serves one thread. */
public interface Partitioner extends Serializable {
  int partitions();

  /** Fills {@code into} with a partition for each row. */
  void assign(Batch batch, int[] into);
}
