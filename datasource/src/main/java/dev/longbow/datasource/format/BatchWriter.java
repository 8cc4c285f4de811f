package dev.longbow.datasource.format;

import dev.longbow.core.vector.Batch;
import java.io.Closeable;
import java.io.IOException;

/** Writes one file. Closing finishes the file and closes its stream. */
public interface BatchWriter extends Closeable {
  /** Takes a batch of any size; the writer cuts its own blocks. */
  void write(Batch batch) throws IOException;
}
