package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Some rows of another chunk, in any order and with repeats. */
final class SelectedChunk extends GpuChunk {
  private final GpuChunk source;
  private final ColumnVector chosen;
  private @Nullable GpuChunk fromInputs;

  SelectedChunk(GpuChunk source, ColumnVector chosen) {
    super(source.device(), source.types(), Ops.size(chosen));
    this.source = source;
    this.chosen = chosen;
  }

  @Override
  ColumnVector compute(int ordinal, Ops ops) {
    if (source.isComputed(ordinal)) {
      return ops.gather(source.column(ordinal), chosen);
    }
    if (fromInputs == null) {
      fromInputs = source.selectInputs(chosen, owned());
    }
    return fromInputs.column(ordinal);
  }

  @Override
  GpuChunk selectInputs(ColumnVector rows, Ops owner) {
    return source.select(owner.gather(chosen, rows), owner);
  }

  @Override
  boolean computeCanFail(int ordinal) {
    return source.canFail(ordinal);
  }

  @Override
  int longestText() {
    return source.longestText();
  }
}
