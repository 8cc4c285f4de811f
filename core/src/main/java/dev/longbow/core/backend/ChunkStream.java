package dev.longbow.core.backend;

import org.jspecify.annotations.Nullable;

/** Chunks one after another. */
public interface ChunkStream extends AutoCloseable {
  /** The next chunk, which voids the one before; null at the end, and on every call after it. */
  @Nullable Chunk next();

  /** Frees the last chunk. Closing twice is harmless, here and in every kernel. */
  @Override
  default void close() {}
}
