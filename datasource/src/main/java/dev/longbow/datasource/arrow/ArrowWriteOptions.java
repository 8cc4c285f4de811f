package dev.longbow.datasource.arrow;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How to write an Arrow file.
 *
 * @param compression none, lz4 or zstd
 * @param batchRows the rows of a RecordBatch; fewer where they are large
 * @param dictionaryColumns top-level string or binary columns to store as value numbers
 * @param metadata added to the schema's, and read back by {@link
 *     dev.longbow.datasource.format.FileLayout#metadata}
 */
public record ArrowWriteOptions(
    String compression, int batchRows, List<String> dictionaryColumns, Map<String, String> metadata)
    implements Serializable {
  public ArrowWriteOptions {
    Codec.ofOption(compression);
    if (batchRows < 1) {
      throw new IllegalArgumentException("batchRows must be positive, not " + batchRows);
    }
    dictionaryColumns = List.copyOf(dictionaryColumns);
    metadata = Map.copyOf(metadata);
  }
}
