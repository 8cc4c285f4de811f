package dev.longbow.core.memory;

import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * One operator's share of its task's memory. Operators hold heap arrays, so it comes from Spark's
 * on-heap pool whether or not off-heap memory is enabled.
 */
public final class Reservation extends MemoryConsumer implements AutoCloseable {
  /** Granted without asking, so that an operator makes progress beside a greedy neighbour. */
  private static final long UNCOUNTED_BYTES = 4 << 20;

  private final long limit;

  /** The limit applies on top of what Spark grants. */
  public Reservation(TaskContext task, long limit) {
    super(task.taskMemoryManager(), task.taskMemoryManager().pageSizeBytes(), MemoryMode.ON_HEAP);
    this.limit = limit;
  }

  /** Grows the reservation to {@code bytes}; false means that the operator must spill. */
  public boolean cover(long bytes) {
    if (bytes > limit) {
      return false;
    }
    long missing = bytes - UNCOUNTED_BYTES - getUsed();
    if (missing <= 0) {
      return true;
    }
    long wanted = missing + bytes / 8;
    // Nothing can be spilled while it is being drained, so leave room for whoever consumes it.
    long headroom = bytes / 2;
    long granted = acquireMemory(wanted + headroom);
    boolean enough = granted == wanted + headroom;
    freeMemory(enough ? headroom : granted);
    return enough;
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    return 0;
  }

  /** Gives everything back; the reservation can be used again. */
  @Override
  public void close() {
    if (getUsed() > 0) {
      freeMemory(getUsed());
    }
  }
}
