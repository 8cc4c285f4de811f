package dev.longbow.datasource.format;

import dev.longbow.core.vector.BatchStream;

/** The batches of one read. */
public interface FileBatches extends BatchStream {
  /** The position in the file of the current batch's first row; the rest follow without gaps. */
  long firstRow();
}
