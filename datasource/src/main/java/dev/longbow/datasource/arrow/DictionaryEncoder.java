package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/** Numbers the distinct values of one column of a file, in order of appearance. */
final class DictionaryEncoder {
  /** Every reader of the file has to hold the dictionary whole. */
  private static final int LARGEST_BYTES = 256 << 20;

  private final String column;
  private final VectorBuilder builder;
  private final Scratch scratch = new Scratch();
  private BytesVector entries;

  /** Open addressing: the hash in the high half, the entry's number plus one in the low. */
  private long[] slots = new long[1024];

  DictionaryEncoder(StructField column) {
    this.column = column.name();
    this.builder = new VectorBuilder(column.dataType());
    this.entries = (BytesVector) builder.build();
  }

  Vector entries() {
    return entries;
  }

  /** The result is valid until the next call. */
  IntVector encode(BytesVector values) {
    int[] ids = scratch.ints(values.size());
    for (int row = 0; row < values.size(); row++) {
      ids[row] = values.isNullAt(row) ? 0 : number(values, row);
    }
    return new IntVector(DataTypes.IntegerType, values.size(), ids, values.nulls());
  }

  private int number(BytesVector values, int row) {
    int start = values.offsets()[row];
    int length = values.offsets()[row + 1] - start;
    int hash =
        Murmur3_x86_32.hashUnsafeBytes2(
            values.data(), (long) Platform.BYTE_ARRAY_OFFSET + start, length, 0);
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> 32) == hash
          && RowOrder.compareValues(values, row, entries, id) == 0) {
        return id;
      }
    }
    int id = entries.size();
    if ((long) entries.offsets()[id] + length + 32L * id > LARGEST_BYTES) {
      throw new IllegalArgumentException(
          "The distinct values of column '"
              + column
              + "' take over 256 MiB in one file; leave it out of dictionaryColumns");
    }
    builder.append(values, row, 1);
    entries = (BytesVector) builder.build();
    slots[slot] = ((long) hash << 32) | (id + 1);
    if (2 * entries.size() > slots.length) {
      grow();
    }
    return id;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
