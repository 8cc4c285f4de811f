package dev.longbow.core.vector;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches one after another. I/O failures are thrown unchecked. */
public interface BatchStream extends AutoCloseable {
  /** The next batch, which voids the one before; null at the end, and on every call after it. */
  @Nullable Batch next();

  @Override
  default void close() {}

  static BatchStream of(List<Batch> batches) {
    Iterator<Batch> remaining = batches.iterator();
    return () -> remaining.hasNext() ? remaining.next() : null;
  }
}
