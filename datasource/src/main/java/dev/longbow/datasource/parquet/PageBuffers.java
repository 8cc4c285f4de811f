package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Scratch;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The memory of one read's large pages. It passes to the next read unless the collector takes it
 * first: a wide table of long strings would otherwise allocate more than it decodes.
 */
final class PageBuffers implements AutoCloseable {
  static final int LARGE_BYTES = 32 << 10;

  private static final Deque<WeakReference<Scratch>> IDLE = new ConcurrentLinkedDeque<>();

  private final List<Scratch> taken = new ArrayList<>();
  private volatile long reader;

  /** Valid until this closes. */
  Scratch take() {
    reader = Thread.currentThread().getId();
    Scratch buffer = null;
    while (buffer == null) {
      WeakReference<Scratch> idle = IDLE.pollFirst();
      buffer = idle == null ? new Scratch() : idle.get();
    }
    taken.add(buffer);
    return buffer;
  }

  @Override
  public void close() {
    // A task can end while a thread of its own, such as a pipe's, is still decoding.
    if (reader == Thread.currentThread().getId()) {
      taken.forEach(buffer -> IDLE.addLast(new WeakReference<>(buffer)));
      taken.clear();
    }
  }
}
