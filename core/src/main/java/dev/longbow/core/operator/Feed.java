package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.BackendFullException;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.DeviceChunk;
import dev.longbow.core.memory.Reservation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An operator's input, on its way into accumulators. A chunk that the back end has no memory for is
 * kept until the accumulator has been drained, and halved if that does not help.
 */
final class Feed implements ChunkStream {
  /** Chunks to offer again, the next on top, above the input itself. */
  private final Deque<ChunkStream> sources = new ArrayDeque<>();

  private final Forecast forecast;
  private long rowsAdded;

  Feed(ChunkStream input) {
    this(input, Forecast.none());
  }

  Feed(ChunkStream input, Forecast forecast) {
    sources.push(input);
    this.forecast = forecast;
  }

  /** The halves of a chunk that a device has refused, and then the rest of its stream. */
  static ChunkStream halving(Chunk refused, ChunkStream rest) {
    Feed feed = rest instanceof Feed own ? own : new Feed(rest);
    feed.halve(refused);
    return feed;
  }

  private void halve(Chunk refused) {
    sources.push(((DeviceChunk) refused).cut((refused.rows() + 1) / 2));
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
    return fill(accumulator, memory, () -> false);
  }

  /** Also stops (false) when told to, which it asks after each chunk. */
  boolean fill(Accumulator accumulator, Reservation memory, BooleanSupplier stops) {
    rowsAdded = 0;
    for (Chunk chunk = next(); chunk != null; chunk = next()) {
      try {
        accumulator.add(chunk);
      } catch (BackendFullException e) {
        if (rowsAdded > 0) {
          sources.push(Chunks.of(chunk));
          return false;
        }
        halve(chunk);
        continue;
      }
      rowsAdded += chunk.rows();
      if (!memory.cover(accumulator.sizeInBytes()) || stops.getAsBoolean()) {
        forecast.abandon();
        return false;
      }
      forecast.advise(accumulator, rowsAdded, memory);
    }
    return true;
  }

  /** By the last {@link #fill}. */
  long rowsAdded() {
    return rowsAdded;
  }
}
