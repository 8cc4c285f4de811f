package dev.longbow.cpu.aggregate;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.List;

/** One aggregate's state for all groups. */
interface Aggregate {
  /** Makes room for this many groups in all. */
  void grow(int capacity);

  void add(GroupedRows rows, Scratch scratch);

  /** The memory held, plus what the results will need. */
  long sizeInBytes();

  /** The output columns, with one row for each group. Called once. */
  List<Vector> results(int groups);
}
