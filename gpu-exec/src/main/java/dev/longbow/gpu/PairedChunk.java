package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import java.util.stream.Stream;

/** The columns of one chunk and then those of another of the same length. */
final class PairedChunk extends GpuChunk {
  private final GpuChunk left;
  private final GpuChunk right;
  private final int leftWidth;

  PairedChunk(GpuChunk left, GpuChunk right) {
    super(
        left.device(),
        Stream.concat(left.types().stream(), right.types().stream()).toList(),
        left.rows());
    this.left = left;
    this.right = right;
    leftWidth = left.types().size();
  }

  @Override
  ColumnVector compute(int ordinal, Ops ops) {
    return ordinal < leftWidth ? left.column(ordinal) : right.column(ordinal - leftWidth);
  }

  @Override
  GpuChunk selectInputs(ColumnVector chosen, Ops owner) {
    return owner.keep(new PairedChunk(left.select(chosen, owner), right.select(chosen, owner)));
  }

  @Override
  boolean computeCanFail(int ordinal) {
    return ordinal < leftWidth ? left.canFail(ordinal) : right.canFail(ordinal - leftWidth);
  }

  @Override
  int longestText() {
    return Math.max(left.longestText(), right.longestText());
  }
}
