package dev.longbow.datasource.parquet;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row group that has rows.
 *
 * @param firstRow its place in the file
 * @param midpoint the byte by which Spark assigns it to a split
 * @param chunks by leaf index; null for the leaves of columns that cannot be read
 */
record RowGroup(long firstRow, long rows, long midpoint, @Nullable ColumnChunk[] chunks) {
  ColumnChunk chunk(Leaf leaf) {
    return Objects.requireNonNull(chunks[leaf.index()]);
  }
}
