package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.memory.Reservation;
import dev.longbow.core.memory.SpillFile;
import dev.longbow.core.vector.BatchStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.apache.arrow.util.AutoCloseables;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;

/** What one operator has while its task runs. All that it owns is closed when the task ends. */
public final class OperatorContext implements AutoCloseable {
  private final Backend backend;
  private final TaskContext task;
  private final long memoryLimit;
  private final Set<AutoCloseable> owned = new LinkedHashSet<>();
  private final DoubleSupplier shareRead;
  private long spilledBytes;

  /** Takes how much of its input the task has read, or zero where that is unknown. */
  public OperatorContext(
      Backend backend, TaskContext task, long memoryLimit, DoubleSupplier shareRead) {
    this.shareRead = shareRead;
    this.backend = backend;
    this.task = task;
    this.memoryLimit = Math.min(memoryLimit, backend.accumulatorLimit());
  }

  public Backend backend() {
    return backend;
  }

  Forecast forecast() {
    return new Forecast(shareRead);
  }

  public long spilledBytes() {
    return spilledBytes;
  }

  public <T extends AutoCloseable> T own(T resource) {
    owned.add(resource);
    return resource;
  }

  /** Closes something owned, ahead of the task's end. */
  public void release(AutoCloseable resource) {
    if (owned.remove(resource)) {
      closeAll(List.of(resource));
    }
  }

  public Reservation reserve(long limit) {
    return own(new Reservation(task, Math.min(limit, memoryLimit)));
  }

  public Reservation reserve() {
    return reserve(memoryLimit);
  }

  public SpillFile newSpillFile(List<DataType> types) {
    return own(
        new SpillFile(
            types,
            bytes -> {
              spilledBytes += bytes;
              task.taskMetrics().incDiskBytesSpilled(bytes);
              task.killTaskIfInterrupted();
            }));
  }

  /** Host batches as chunks; the back end's resources for them go when they end. */
  public ChunkStream load(BatchStream batches, List<DataType> types) {
    BatchStream killable =
        () -> {
          task.killTaskIfInterrupted();
          return batches.next();
        };
    return releasing(own(backend.load(killable, types)));
  }

  /** An accumulator's result, after which it is closed. */
  public ChunkStream drain(Accumulator accumulator) {
    return releasing(own(accumulator.drain()), accumulator);
  }

  /** The same chunks; at their end the stream, if owned, and the resources are released. */
  public ChunkStream releasing(ChunkStream chunks, AutoCloseable... resources) {
    return Chunks.concat(
        chunks,
        () -> {
          release(chunks);
          Arrays.stream(resources).forEach(this::release);
          return Chunks.EMPTY;
        });
  }

  @Override
  public void close() {
    List<AutoCloseable> resources = new ArrayList<>(owned);
    owned.clear();
    Collections.reverse(resources);
    closeAll(resources);
  }

  /** Closes all, even if some fail. */
  public static void closeAll(List<? extends AutoCloseable> resources) {
    try {
      AutoCloseables.close(resources);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("Cannot release an operator's resources", e);
    }
  }
}
