package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Rows;
import java.util.Arrays;
import java.util.BitSet;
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

  void expect(double times) {
    columns.forEach(column -> column.expect(times));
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
      if (!equal(keys[i], row, column(i), number)) {
        return false;
      }
    }
    return true;
  }

  private static boolean equal(Vector key, int row, Vector stored, int at) {
    if (key.isNullAt(row) || stored.isNullAt(at)) {
      return key.isNullAt(row) && stored.isNullAt(at);
    } else if (key instanceof BytesVector left && stored instanceof BytesVector right) {
      int start = left.offsets()[row];
      int length = left.offsets()[row + 1] - start;
      return length == right.offsets()[at + 1] - right.offsets()[at]
          && Bytes.equal(left.data(), start, right.data(), right.offsets()[at], length);
    }
    return RowOrder.compareValues(key, row, stored, at) == 0;
  }

  /** Of the given rows, those whose key is not the one that their number stands for. */
  BitSet unequal(Vector[] keys, int[] rows, int count, int[] numbers, Scratch scratch) {
    BitSet unequal = new BitSet(0);
    int[] picks = Rows.gather(numbers, rows, count, scratch.ints(count));
    for (int column = 0; column < keys.length; column++) {
      Vector key = keys[column];
      Vector stored = column(column).take(picks, count, scratch.child(0));
      if (!certainlyEqual(key, rows, stored, scratch.child(1))) {
        for (int i = 0; i < count; i++) {
          if (!equal(key, rows[i], stored, i)) {
            unequal.set(rows[i]);
          }
        }
      }
    }
    return unequal;
  }

  /** A quick look at whole vectors, which settles the usual batch. */
  private static boolean certainlyEqual(Vector key, int[] rows, Vector stored, Scratch scratch) {
    int count = stored.size();
    if (key.nulls() != null || stored.nulls() != null) {
      return false;
    } else if (key instanceof BytesVector strings) {
      return count == key.size() && sameStrings(strings, (BytesVector) stored);
    } else if (key instanceof Int128Vector) {
      return false;
    }
    long[] words = OrderedWords.of(key, scratch.child(0));
    long[] storedWords = OrderedWords.of(stored, scratch.child(1));
    long differences = 0;
    for (int i = 0; i < count; i++) {
      differences |= words[rows[i]] ^ storedWords[i];
    }
    return differences == 0;
  }

  private static boolean sameStrings(BytesVector left, BytesVector right) {
    int count = left.size();
    int[] lefts = left.offsets();
    int[] rights = right.offsets();
    int shift = lefts[0] - rights[0];
    int differences = 0;
    for (int i = 1; i <= count; i++) {
      differences |= lefts[i] - rights[i] - shift;
    }
    return differences == 0
        && Arrays.equals(
            left.data(), lefts[0], lefts[count], right.data(), rights[0], rights[count]);
  }
}
