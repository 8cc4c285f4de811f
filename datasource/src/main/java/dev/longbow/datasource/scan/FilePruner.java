package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.prune.Evidence;
import dev.longbow.datasource.prune.Pruning;
import dev.longbow.datasource.schema.FileBinding.Bound;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** A scan's filter in terms of one file's columns, for skipping inside blocks. */
record FilePruner(Pruning pruning, BoundFile file) implements ReadRequest.Pruner {
  @Override
  public List<Integer> columns() {
    List<Integer> indexes = new ArrayList<>();
    for (int column : pruning.columns()) {
      Bound bound = file.stored().get(column);
      if (bound != null) {
        indexes.add(bound.index());
      }
    }
    return indexes;
  }

  @Override
  public boolean mayMatch(IntFunction<ColumnBounds> bounds) {
    return pruning.mayMatch(column -> boundsOf(column, bounds));
  }

  @Override
  public boolean mayMatch(int index, Predicate<Object> mayHold) {
    return pruning.mayMatch(
        new Evidence() {
          @Override
          public ColumnBounds bounds(int column) {
            return boundsOf(column, any -> ColumnBounds.UNKNOWN);
          }

          @Override
          public boolean mayHold(int column, Object value) {
            Bound bound = file.stored().get(column);
            return bound == null
                || bound.index() != index
                || !bound.stored().equals(bound.wanted())
                || mayHold.test(value);
          }
        });
  }

  private ColumnBounds boundsOf(int column, IntFunction<ColumnBounds> bounds) {
    Bound bound = file.stored().get(column);
    return bound == null
        ? BoundFile.constantBounds(file.constants().get(column))
        : bound.convert(bounds.apply(bound.index()));
  }
}
