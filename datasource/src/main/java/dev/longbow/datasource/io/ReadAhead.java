package dev.longbow.datasource.io;

import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Turns announced ranges into few large requests, made ahead of their use. For one thread. */
final class ReadAhead {
  /** A gap this small, or an eighth of the bytes beside it, costs less than another request. */
  private static final long FREE_GAP_BYTES = 4096;

  /** One request. It may be called on any thread. */
  interface Fetcher {
    ByteBuffer fetch(long offset, int length) throws IOException;
  }

  private static final class Chunk {
    final long start;
    long end;
    int rank;
    @Nullable Chunk following;
    @Nullable Future<ByteBuffer> bytes;
    boolean dropped;

    Chunk(long start, long end, int rank) {
      this.start = start;
      this.end = end;
      this.rank = rank;
    }

    int length() {
      return (int) (end - start);
    }
  }

  private final Fetcher fetcher;
  private final long capacity;
  private final long chunkBytes;
  private final TreeMap<Long, Chunk> planned = new TreeMap<>();

  /** The chunks that hold memory, least recently used first. */
  private final Set<Chunk> held = new LinkedHashSet<>();

  private long heldBytes;

  ReadAhead(Fetcher fetcher, long capacity) {
    this.fetcher = fetcher;
    this.capacity = capacity;
    this.chunkBytes = capacity / 16;
  }

  void announce(List<Range> ranges) {
    List<Chunk> wanted = new ArrayList<>();
    for (Range range : ranges) {
      wanted.add(new Chunk(range.offset(), range.offset() + range.length(), wanted.size()));
    }
    wanted.sort(Comparator.comparingLong(chunk -> chunk.start));
    List<Chunk> added = new ArrayList<>();
    wanted.forEach(range -> plan(range, added));
    added.sort(Comparator.comparingInt(chunk -> chunk.rank));
    for (int i = 1; i < added.size(); i++) {
      added.get(i - 1).following = added.get(i);
    }
    if (!added.isEmpty()) {
      startFrom(added.get(0));
    }
  }

  /** Covers what no chunk covers yet of a range, lengthening the last new chunk where that pays. */
  private void plan(Chunk range, List<Chunk> added) {
    long at = range.start;
    while (at < range.end) {
      Map.Entry<Long, Chunk> below = planned.floorEntry(at);
      Chunk before = below == null ? null : below.getValue();
      if (before != null && before.end > at) {
        at = before.end;
        continue;
      }
      long end = Math.min(Math.min(range.end, at + chunkBytes), nextStart(at));
      if (before != null
          && !added.isEmpty()
          && before == added.get(added.size() - 1)
          && end - before.start <= chunkBytes
          && at - before.end <= Math.max(FREE_GAP_BYTES, (end - at) / 8)) {
        before.end = end;
        before.rank = Math.min(before.rank, range.rank);
      } else {
        Chunk chunk = new Chunk(at, end, range.rank);
        planned.put(at, chunk);
        added.add(chunk);
      }
      at = end;
    }
  }

  private long nextStart(long position) {
    Long start = planned.higherKey(position);
    return start == null ? Long.MAX_VALUE : start;
  }

  void read(long position, ByteBuffer into) throws IOException {
    long at = position;
    while (into.hasRemaining()) {
      Map.Entry<Long, Chunk> below = planned.floorEntry(at);
      ByteBuffer part;
      if (below != null && below.getValue().end > at) {
        Chunk chunk = below.getValue();
        Future<ByteBuffer> bytes = hold(chunk);
        startFrom(chunk);
        int length = (int) Math.min(into.remaining(), chunk.end - at);
        part = Parallel.await(bytes).slice((int) (at - chunk.start), length);
      } else {
        long length = Math.min(Math.min(into.remaining(), capacity / 4), nextStart(at) - at);
        part = fetcher.fetch(at, (int) length);
      }
      at += part.remaining();
      into.put(part);
    }
  }

  /** Has a quarter of the capacity, in at most sixteen requests, under way from this chunk on. */
  private void startFrom(Chunk first) {
    long ahead = 0;
    Chunk chunk = first;
    for (int count = 0; chunk != null && count < 16 && ahead < capacity / 4; count++) {
      if (chunk.bytes == null && !chunk.dropped) {
        chunk.bytes = hold(chunk);
      }
      ahead += chunk.length();
      chunk = chunk.following;
    }
  }

  private Future<ByteBuffer> hold(Chunk chunk) {
    Future<ByteBuffer> bytes = chunk.bytes;
    if (bytes == null) {
      bytes = Parallel.THREADS.submit(() -> fetcher.fetch(chunk.start, chunk.length()));
      chunk.bytes = bytes;
      heldBytes += chunk.length();
    }
    held.remove(chunk);
    held.add(chunk);
    while (heldBytes > capacity) {
      drop(held.iterator().next());
    }
    return bytes;
  }

  /** A dropped chunk is never fetched whole again, so that a wide read cannot thrash. */
  private void drop(Chunk chunk) {
    held.remove(chunk);
    heldBytes -= chunk.length();
    planned.remove(chunk.start);
    chunk.dropped = true;
    chunk.bytes = null;
  }
}
