package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.BackendFullException;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.memory.Reservation;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Picker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * An operator's input, on its way into accumulators. A chunk that the back end has no memory for is
 * kept until the accumulator has been drained, and halved if that does not help.
 */
final class Feed implements ChunkStream {
  private final List<DataType> types;
  private final OperatorContext context;

  /** Chunks to offer again, the next on top, above the input itself. */
  private final Deque<ChunkStream> sources = new ArrayDeque<>();

  private long rowsAdded;

  Feed(ChunkStream input, List<DataType> types, OperatorContext context) {
    this.types = types;
    this.context = context;
    sources.push(input);
  }

  /** The chunks that no accumulator has taken. */
  @Override
  public @Nullable Chunk next() {
    for (ChunkStream source = sources.peek(); source != null; source = sources.peek()) {
      Chunk chunk = source.next();
      if (chunk != null) {
        return chunk;
      }
      sources.pop();
    }
    return null;
  }

  /** Adds chunks until they end (true) or there is no memory for more (false). */
  boolean fill(Accumulator accumulator, Reservation memory) {
    rowsAdded = 0;
    for (Chunk chunk = next(); chunk != null; chunk = next()) {
      try {
        accumulator.add(chunk);
      } catch (BackendFullException e) {
        if (rowsAdded > 0) {
          sources.push(Chunks.of(chunk));
          return false;
        }
        if (chunk.rows() <= 1) {
          throw e;
        }
        int half = chunk.rows() / 2;
        sources.push(part(chunk, half, chunk.rows() - half));
        sources.push(part(chunk, 0, half));
        continue;
      }
      rowsAdded += chunk.rows();
      if (!memory.cover(accumulator.sizeInBytes())) {
        return false;
      }
    }
    return true;
  }

  /** By the last {@link #fill}. */
  long rowsAdded() {
    return rowsAdded;
  }

  /** Each part is loaded on its own, or the back end would merge them again. */
  private ChunkStream part(Chunk chunk, int start, int count) {
    return Chunks.lazy(
        () ->
            context.load(
                BatchStream.of(List.of(new Picker().slice(chunk.toHost(), start, count))), types));
  }
}
