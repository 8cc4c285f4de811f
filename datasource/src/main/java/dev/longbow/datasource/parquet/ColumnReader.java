package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Vector;
import java.io.IOException;
import java.util.List;

/** Reads one requested column. Batches come in order, and any of them may be passed over. */
interface ColumnReader {
  /** The leaves that it reads. */
  List<LeafPages> leaves();

  /** Forgets its place, because its leaves have started on another row group. */
  void restart();

  /** A batch's rows, counted from the row group's start. Called at most once for a batch. */
  Vector read(long firstRow, int rows) throws IOException;
}
