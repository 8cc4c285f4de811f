package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.prune.Evidence;
import dev.longbow.datasource.schema.FileBinding.Bound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file as one scan sees it. Both lists go by the scan's columns.
 *
 * @param stored null for a column that is not in the file
 * @param constants the value of each column that is not in the file
 */
record BoundFile(
    DataFile file,
    FileLayout layout,
    List<@Nullable Bound> stored,
    List<@Nullable Object> constants) {

  /** Stands among the constants for a column that is neither stored nor constant. */
  enum Varying {
    VALUE
  }

  static ColumnBounds constantBounds(@Nullable Object constant) {
    return constant == Varying.VALUE ? ColumnBounds.UNKNOWN : Evidence.constant(constant);
  }

  ColumnBounds bounds(int block, int column) {
    Bound bound = stored.get(column);
    return bound == null
        ? constantBounds(constants.get(column))
        : bound.convert(layout.bounds(block, bound.index()));
  }

  Evidence evidence(int block) {
    return new Evidence() {
      @Override
      public ColumnBounds bounds(int column) {
        return BoundFile.this.bounds(block, column);
      }

      @Override
      public long rows() {
        return layout.rows(block);
      }
    };
  }

  /** About what the scan's stored columns take of a block once decoded. */
  long decodedBytes(int block) {
    long bytes = 0;
    for (Bound bound : stored) {
      bytes += bound == null ? 0 : layout.decodedBytes(block, bound.index());
    }
    return bytes;
  }
}
