package dev.longbow.core.memory;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;

/**
 * One operator's share of its task's memory. Operators hold heap arrays, so it comes from Spark's
 * on-heap pool whether or not off-heap memory is enabled.
 */
public final class Reservation extends MemoryConsumer implements AutoCloseable {
  /** Granted without asking, so that an operator makes progress beside a greedy neighbour. */
  private static final long UNCOUNTED_BYTES = 4 << 20;

  /** What each task's operators hold together. */
  private static final Map<TaskContext, AtomicLong> HELD_BY_TASK =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final long limit;
  private final AtomicLong heldByTask;

  /** The limit applies on top of what Spark grants. */
  public Reservation(TaskContext task, long limit) {
    super(task.taskMemoryManager(), task.taskMemoryManager().pageSizeBytes(), MemoryMode.ON_HEAP);
    this.limit = limit;
    heldByTask = HELD_BY_TASK.computeIfAbsent(task, key -> new AtomicLong());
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
    if (heldByTask.get() + wanted > fairShare() * 2 / 3) {
      return false;
    }
    // Nothing can be spilled while it is being drained, so leave room for whoever consumes it.
    long headroom = bytes / 2;
    long granted = acquireMemory(wanted + headroom);
    boolean enough = granted == wanted + headroom;
    freeMemory(enough ? headroom : granted);
    heldByTask.addAndGet(enough ? wanted : 0);
    return enough;
  }

  /** A task that runs alone is granted more, but shrinks to this when the other slots fill. */
  private static long fairShare() {
    SparkConf conf = SparkEnv.get().conf();
    String master = conf.get("spark.master", "");
    int cores =
        master.matches("local(\\[.*)?")
            ? SparkContext$.MODULE$.numDriverCores(master)
            : conf.getInt(
                "spark.executor.cores",
                master.matches("yarn|k8s.*") ? 1 : Runtime.getRuntime().availableProcessors());
    MemoryManager memory = SparkEnv.get().memoryManager();
    long pool = memory.maxOnHeapStorageMemory() + memory.onHeapExecutionMemoryUsed();
    return pool / Math.max(1, cores / conf.getInt("spark.task.cpus", 1));
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    return 0;
  }

  /** Gives everything back; the reservation can be used again. */
  @Override
  public void close() {
    if (getUsed() > 0) {
      heldByTask.addAndGet(-getUsed());
      freeMemory(getUsed());
    }
  }
}
