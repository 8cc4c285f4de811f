package dev.longbow.datasource.format;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A file's columns and blocks (RecordBatches or row groups). It is immutable, holds no open file
 * and is shared between threads through a cache.
 */
public interface FileLayout {
  /** For people, such as "Arrow file, LZ4". */
  String description();

  /** The top-level columns, in the file's order. */
  List<FileColumn> columns();

  int blockCount();

  long rows(int block);

  /** About how many bytes a column of a block takes once decoded. */
  long decodedBytes(int block, int column);

  /** Whether a part of the block's rows can be read at about that part of the cost. */
  boolean isSliceable(int block);

  /** What is safely known of a column in a block, in the column's own Spark type. */
  ColumnBounds bounds(int block, int column);

  /** For people: where a column's bounds come from, or why it has none that can be used. */
  String boundsOrigin(int column);

  /** The file's own key-value metadata whose keys start with {@code longbow.}. */
  default Map<String, String> metadata() {
    return Map.of();
  }

  /** About how much heap this object holds, for the cache's bound. */
  long retainedBytes();

  /**
   * Reads rows. Batches are never empty and their vectors have exactly the requested types. The
   * stream does not close the source.
   */
  FileBatches read(ByteSource source, ReadRequest request) throws IOException;
}
