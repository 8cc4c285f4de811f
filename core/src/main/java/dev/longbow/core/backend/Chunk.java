package dev.longbow.core.backend;

import dev.longbow.core.vector.Batch;

/** Rows in a back end's own form. */
public interface Chunk {
  int rows();

  /** The same rows on the host, valid as long as the chunk is. */
  Batch toHost();
}
