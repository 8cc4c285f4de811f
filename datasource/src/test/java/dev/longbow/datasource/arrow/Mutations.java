package dev.longbow.datasource.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Damages a file in seeded ways. Each copy must read, or fail with an error that names it. */
final class Mutations {
  private static final long MEMORY_CAP = 200 << 20;
  private static final int BATCH_CAP = 50;
  private static final long[] EDGES = {
    -1, 0, 1, 255, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 28, Long.MAX_VALUE
  };
  private static final int ROUNDS_FACTOR = Integer.getInteger("longbow.fuzzFactor", 1);

  private Mutations() {}

  /** Returns how many of the copies were refused. */
  static int fuzz(byte[] file, int rounds, String name) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int refused = 0;
    for (int seed = 0; seed < rounds * ROUNDS_FACTOR; seed++) {
      byte[] damaged = mutate(file, new SplittableRandom(seed));
      long before = threads.getCurrentThreadAllocatedBytes();
      try {
        touchEverything(new MemorySource(damaged, seed % 2 == 0));
      } catch (IOException | RuntimeException e) {
        boolean expected =
            e instanceof CorruptFileException
                || e.getCause() instanceof CorruptFileException
                || e instanceof ArithmeticException;
        if (!expected || !e.getMessage().contains(MemorySource.NAME)) {
          throw new AssertionError(name + ", seed " + seed, e);
        }
        refused++;
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for %s, seed %d", name, seed)
          .isLessThan(MEMORY_CAP);
    }
    return refused;
  }

  private static byte[] mutate(byte[] file, SplittableRandom random) {
    ByteBuffer copy = ByteBuffer.wrap(file.clone()).order(ByteOrder.LITTLE_ENDIAN);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(file.length - 8);
      long edge = EDGES[random.nextInt(EDGES.length)];
      switch (random.nextInt(5)) {
        case 0 -> copy.put(at, (byte) random.nextInt());
        case 1 -> copy.put(at, (byte) (file[at] ^ (1 << random.nextInt(8))));
        case 2 -> copy.putInt(at & ~3, (int) edge);
        case 3 -> copy.putInt(at & ~3, copy.getInt(at & ~3) + random.nextInt(-8, 9));
        default -> copy.putLong(at & ~7, edge);
      }
    }
    return random.nextInt(20) == 0
        ? Arrays.copyOf(copy.array(), random.nextInt(file.length))
        : copy.array();
  }

  private static void touchEverything(MemorySource source) throws IOException {
    FileLayout layout = source.open();
    for (int block = 0; block < layout.blockCount(); block++) {
      for (int column = 0; column < layout.columns().size(); column++) {
        layout.bounds(block, column);
      }
    }
    ReadRequest request = Tables.request(Tables.allColumns(layout), Tables.allSlices(layout), 4096);
    try (FileBatches batches = layout.read(source, request)) {
      Batch batch = batches.next();
      for (int count = 0; batch != null && count < BATCH_CAP; count++, batch = batches.next()) {
        int[] picks = {0, batch.rows() / 2, batch.rows() / 2, batch.rows() - 1};
        for (int column = 0; column < batch.columnCount(); column++) {
          follow(batch.column(column, picks, picks.length, new Scratch()));
          follow(batch.column(column));
        }
      }
    }
  }

  /** Copying a vector follows each of its offsets and ids. */
  private static void follow(Vector vector) {
    int[] all = IntStream.range(0, vector.size()).toArray();
    new VectorBuilder(vector.dataType()).append(vector, all, all.length);
  }
}
