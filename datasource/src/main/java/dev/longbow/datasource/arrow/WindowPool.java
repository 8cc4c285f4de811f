package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.datasource.format.ByteSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The direct memory behind one read's windows. Slabs pass from read to read, so the JVM holds no
 * more than its concurrent reads ever needed, and never waits for a collection to get it back.
 */
final class WindowPool implements AutoCloseable {
  /** Large enough to hide a system call, small enough to stay in a core's cache. */
  static final int LARGEST = 128 << 10;

  private static final int SMALLEST = 4 << 10;
  private static final int BYTES_PER_READ = 8 << 20;
  private static final int CACHE_LINE = 64;
  private static final int SLAB_BYTES = LARGEST + LARGEST / SMALLEST * CACHE_LINE;
  private static final Deque<ByteBuffer> IDLE = new ConcurrentLinkedDeque<>();

  private final ByteSource source;
  private final List<Window> windows = new ArrayList<>();
  private final List<ByteBuffer> slabs = new ArrayList<>();
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean closed;

  WindowPool(ByteSource source) {
    this.source = source;
  }

  /** A window takes no memory until it is first filled. */
  Window newWindow() {
    Window window = new Window(source, this::allocate);
    windows.add(window);
    return window;
  }

  private ByteBuffer allocate() {
    if (closed) {
      throw new IllegalStateException("A batch of " + source.name() + " was used after its end");
    }
    int share = Integer.highestOneBit(BYTES_PER_READ / windows.size());
    int size = Math.max(SMALLEST, Math.min(LARGEST, share)) + CACHE_LINE;
    if (current.remaining() < size) {
      ByteBuffer idle = IDLE.pollFirst();
      current =
          idle != null
              ? idle.clear()
              : ByteBuffer.allocateDirect(SLAB_BYTES + 2 * CACHE_LINE).alignedSlice(CACHE_LINE);
      slabs.add(current);
    }
    int at = current.position();
    current.position(at + size);
    return current
        .slice(at, size - CACHE_LINE + BytesVector.PADDING)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() {
    closed = true;
    windows.forEach(Window::release);
    slabs.forEach(IDLE::addFirst);
    slabs.clear();
  }
}
