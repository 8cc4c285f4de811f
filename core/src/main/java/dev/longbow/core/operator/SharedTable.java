package dev.longbow.core.operator;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.storage.TempLocalBlockId;
import org.jspecify.annotations.Nullable;

/**
 * A join table that is built once in an executor and used by all its tasks. Like a broadcast, it
 * counts as storage memory. It is freed shortly after the last task lets go of it.
 */
public final class SharedTable {
  private static final Map<String, SharedTable> HELD = new HashMap<>();

  /** Bridges the gap between one task of a stage and the next. */
  private static final Executor LATER = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

  private final String key;
  private final ReentrantLock building = new ReentrantLock();
  private int users;
  private volatile @Nullable Built built;

  private record Built(JoinTable table, List<KeySummary> keys, Runnable freeMemory) {}

  private SharedTable(String key) {
    this.key = key;
  }

  /** How many tables this JVM holds. */
  public static int held() {
    synchronized (HELD) {
      return HELD.size();
    }
  }

  public static SharedTable acquire(SharedJoinStep join, OperatorContext context) {
    return acquire(List.of(join), context).get(0);
  }

  /** The joins' tables, held until the context closes. Tasks that start together share the work. */
  public static List<SharedTable> acquire(List<SharedJoinStep> joins, OperatorContext context) {
    List<SharedTable> tables = joins.stream().map(join -> hold(join, context)).toList();
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).build(joins.get(i), context, false);
    }
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).build(joins.get(i), context, true);
    }
    return tables;
  }

  public JoinTable table() {
    return Objects.requireNonNull(built).table;
  }

  /** What is known of the values of each key. */
  public List<KeySummary> keys() {
    return Objects.requireNonNull(built).keys;
  }

  private static SharedTable hold(SharedJoinStep join, OperatorContext context) {
    synchronized (HELD) {
      SharedTable shared =
          HELD.computeIfAbsent(join.id() + context.backend().name(), SharedTable::new);
      shared.users++;
      context.<AutoCloseable>own(() -> LATER.execute(shared::letGo));
      return shared;
    }
  }

  private void letGo() {
    synchronized (HELD) {
      if (--users > 0) {
        return;
      }
      HELD.remove(key);
    }
    Built last = built;
    if (last != null) {
      last.freeMemory.run();
      last.table.close();
    }
  }

  /** If the building task fails or is killed, the next one to get the lock starts afresh. */
  private void build(SharedJoinStep join, OperatorContext context, boolean wait) {
    if (built != null) {
      return;
    }
    if (wait) {
      building.lock();
    } else if (!building.tryLock()) {
      return;
    }
    try {
      if (built == null) {
        built = read(join, context);
      }
    } finally {
      building.unlock();
    }
  }

  private static Built read(SharedJoinStep join, OperatorContext context) {
    JoinSpec.Side side = join.spec().build();
    List<KeySummary> summaries =
        side.keys().stream().map(key -> new KeySummary(side.types().get(key))).toList();
    try (BatchStream rows = join.rows().open();
        JoinTable.Builder builder = context.backend().joinTable(side.types(), side.keys())) {
      BatchStream summarised =
          () -> {
            Batch batch = rows.next();
            for (int i = 0; batch != null && i < summaries.size(); i++) {
              summaries.get(i).add(batch.column(side.keys().get(i)));
            }
            return batch;
          };
      ChunkStream chunks = context.load(summarised, side.types());
      for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
        builder.add(chunk);
      }
      JoinTable table = builder.finish();
      return new Built(table, summaries, reserveStorage(table.sizeInBytes()));
    }
  }

  /** Spark keeps a broadcast relation in use even when storage is full, and so does this. */
  private static Runnable reserveStorage(long bytes) {
    MemoryManager memory = SparkEnv.get().memoryManager();
    return memory.acquireStorageMemory(
            new TempLocalBlockId(UUID.randomUUID()), bytes, MemoryMode.ON_HEAP)
        ? () -> memory.releaseStorageMemory(bytes, MemoryMode.ON_HEAP)
        : () -> {};
  }
}
