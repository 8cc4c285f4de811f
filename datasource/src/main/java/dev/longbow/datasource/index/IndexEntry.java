package dev.longbow.datasource.index;

import dev.longbow.datasource.arrow.BoundsCodec;
import dev.longbow.datasource.io.DataFile;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** One line of the sidecar: all that planning needs of one state of one file. */
record IndexEntry(
    String path,
    long length,
    long modified,
    String version,
    String format,
    Map<String, String> metadata,
    List<Column> columns,
    List<Block> batches) {

  /**
   * A top-level column.
   *
   * @param type in Spark's JSON form; empty if Spark has no type for it
   * @param statistics for people: where its bounds come from
   */
  record Column(String name, String type, String storedType, String statistics) {}

  /**
   * A RecordBatch or a row group.
   *
   * @param bytes each column's size once decoded
   * @param bounds each column's in turn, as {@link BoundsCodec} writes them
   */
  record Block(long rows, boolean sliceable, long[] bytes, byte[] bounds) implements Serializable {}

  /** Whether the file is still the one that was indexed. */
  boolean describes(DataFile file) {
    return length == file.length() && modified == file.modified() && version.equals(file.version());
  }
}
