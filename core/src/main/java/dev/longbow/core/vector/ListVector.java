package dev.longbow.core.vector;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** A column of {@link Storage#LIST}; offsets work as in {@link BytesVector}. */
public final class ListVector extends Vector {
  private final int[] offsets;
  private final Vector elements;

  public ListVector(
      DataType type, int size, int[] offsets, Vector elements, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.elements = elements;
  }

  public int[] offsets() {
    return offsets;
  }

  public Vector elements() {
    return elements;
  }

  @Override
  public ListVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    int[] starts = BytesVector.takeOffsets(offsets, rows, count, taken, into);
    int[] picked = into.child(1).ints(starts[count]);
    for (int i = 0; i < count; i++) {
      int from = offsets[rows[i]];
      for (int at = starts[i]; at < starts[i + 1]; at++) {
        picked[at] = from++;
      }
    }
    return new ListVector(
        type, count, starts, elements.take(picked, starts[count], into.child(0)), taken);
  }

  @Override
  Object nonNullValue(int row) {
    int length = offsets[row + 1] - offsets[row];
    return type instanceof MapType
        ? new ColumnarMap(elements.getChild(0), elements.getChild(1), offsets[row], length)
        : new ColumnarArray(elements, offsets[row], length);
  }
}
