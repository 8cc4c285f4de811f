package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.view.Bytes;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Distinct keys, each at the row that is its number. */
final class KeyRows {
  private final List<VectorBuilder> columns;
  private int size;

  KeyRows(List<DataType> types) {
    columns = types.stream().map(VectorBuilder::new).toList();
  }

  int size() {
    return size;
  }

  long sizeInBytes() {
    long total = 0;
    for (VectorBuilder column : columns) {
      total += column.sizeInBytes();
    }
    return total;
  }

  Vector column(int ordinal) {
    return columns.get(ordinal).build();
  }

  List<Vector> columns() {
    return columns.stream().map(VectorBuilder::build).toList();
  }

  void reserve(int count) {
    columns.forEach(column -> column.reserve(count));
  }

  /** Appends the given rows, which increase. */
  void append(Vector[] keys, int[] rows, int count) {
    for (int i = 0; i < keys.length && count > 0; i++) {
      if (count == keys[i].size()) {
        columns.get(i).append(keys[i]);
      } else {
        columns.get(i).append(keys[i], rows, count);
      }
    }
    size += count;
  }

  boolean equal(Vector[] keys, int row, int number) {
    for (int i = 0; i < keys.length; i++) {
      if (RowOrder.compare(new SortKey(i, true, true), keys[i], row, column(i), number) != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Flags those of the given rows whose key is not the one that their number stands for.
   *
   * @return whether there was any
   */
  boolean flagUnequal(Vector[] keys, int[] rows, int count, int[] numbers, boolean[] unequal) {
    boolean any = false;
    for (int i = 0; i < keys.length; i++) {
      Vector key = keys[i];
      Vector stored = column(i);
      if (key instanceof IntVector ints) {
        any |= flagInts(ints, ((IntVector) stored).values(), rows, count, numbers, unequal);
      } else if (key instanceof LongVector longs) {
        any |= flagLongs(longs, ((LongVector) stored).values(), rows, count, numbers, unequal);
      } else if (key instanceof BytesVector bytes) {
        any |= flagBytes(bytes, (BytesVector) stored, rows, count, numbers, unequal);
      } else {
        any |= flagOthers(key, stored, rows, count, numbers, unequal);
      }
      if (key.nulls() != null || stored.nulls() != null) {
        any |= flagNulls(key, stored, rows, count, numbers, unequal);
      }
    }
    return any;
  }

  private static boolean flagInts(
      IntVector key, int[] stored, int[] rows, int count, int[] numbers, boolean[] unequal) {
    int[] values = key.values();
    boolean any = false;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (values[row] != stored[numbers[row]] && !key.isNullAt(row)) {
        unequal[row] = true;
        any = true;
      }
    }
    return any;
  }

  private static boolean flagLongs(
      LongVector key, long[] stored, int[] rows, int count, int[] numbers, boolean[] unequal) {
    long[] values = key.values();
    boolean any = false;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (values[row] != stored[numbers[row]] && !key.isNullAt(row)) {
        unequal[row] = true;
        any = true;
      }
    }
    return any;
  }

  private static boolean flagBytes(
      BytesVector key,
      BytesVector stored,
      int[] rows,
      int count,
      int[] numbers,
      boolean[] unequal) {
    int[] offsets = key.offsets();
    int[] storedOffsets = stored.offsets();
    boolean any = false;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int length = offsets[row + 1] - offsets[row];
      int start = storedOffsets[numbers[row]];
      boolean equal =
          length == storedOffsets[numbers[row] + 1] - start
              && Bytes.equal(key.data(), offsets[row], stored.data(), start, length);
      if (!equal && !key.isNullAt(row)) {
        unequal[row] = true;
        any = true;
      }
    }
    return any;
  }

  private static boolean flagOthers(
      Vector key, Vector stored, int[] rows, int count, int[] numbers, boolean[] unequal) {
    boolean any = false;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (RowOrder.compareValues(key, row, stored, numbers[row]) != 0 && !key.isNullAt(row)) {
        unequal[row] = true;
        any = true;
      }
    }
    return any;
  }

  private static boolean flagNulls(
      Vector key, Vector stored, int[] rows, int count, int[] numbers, boolean[] unequal) {
    boolean any = false;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (key.isNullAt(row) != stored.isNullAt(numbers[row])) {
        unequal[row] = true;
        any = true;
      }
    }
    return any;
  }
}
