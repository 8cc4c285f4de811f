package dev.longbow.gpu;

import org.apache.spark.sql.types.DataType;
import java.util.List;
import dev.longbow.core.vector.SortKey;

/** Sorts row numbers once, at the end; the columns are gathered a slice at a time. */
final class GpuSorter extends PiledAccumulator {
  private final List<DataType> types;
  private final List<SortKey> order;

  GpuSorter(Device device, List<DataType> types, List<SortKey> order) {
    super(device);
    this.types = types;
    this.order = order;
  }

  @Override
  void add(GpuChunk input, Ops ops) {
    pile(input.columns(), input.rows());
  }

  @Override
  GpuChunk result(Ops owner) {
    GpuChunk all = takeChunk(types, owner);
    return all.select(owner.stableOrder(all.columns(), order, all.rows()), owner);
  }
}
