package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.core.vector.Words;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Works out the {@link ColumnBounds} of a column's vectors. Other types get a null count only. */
public final class BoundsCollector {
  /** A string bound keeps this much, or more where the two bounds begin alike. */
  private static final int KEPT_BYTES = 128;

  private static final int KEPT_PAST_COMMON_PREFIX = 32;
  private static final int LONGEST_BOUND = 4096;

  private final DataType type;
  private final boolean ordered;
  private final Scratch flattened = new Scratch();
  private final Scratch present = new Scratch();

  /** The least and the greatest value of each vector so far; cut down to two as they come. */
  private VectorBuilder extremes;

  private long nullCount;
  private boolean sawNaN;

  public BoundsCollector(DataType type) {
    this.type = type;
    this.ordered = Storage.isKey(type);
    this.extremes = new VectorBuilder(type);
  }

  /** Keeps nothing of the vector. */
  public void add(Vector vector) {
    int nulls = vector.numNulls();
    nullCount += nulls;
    if (!ordered || nulls == vector.size()) {
      return;
    }
    Vector values = (nulls == 0 ? vector : withoutNulls(vector)).flat(flattened);
    appendExtremes(values, extremes);
    if (extremes.size() > 2) {
      VectorBuilder both = new VectorBuilder(type);
      appendExtremes(extremes.build(), both);
      extremes = both;
    }
  }

  /** The bounds of all that was added since the last call. */
  public ColumnBounds finish() {
    Vector found = extremes.build();
    ColumnBounds bounds;
    if (found.size() == 0) {
      bounds =
          new ColumnBounds(null, null, nullCount, sawNaN, ordered ? Trust.EXACT : Trust.ENCLOSING);
    } else if (found instanceof BytesVector strings) {
      bounds = shortened(bytes(strings, 0), bytes(strings, 1));
    } else {
      bounds = new ColumnBounds(found.value(0), found.value(1), nullCount, sawNaN, Trust.EXACT);
    }
    extremes = new VectorBuilder(type);
    nullCount = 0;
    sawNaN = false;
    return bounds;
  }

  private Vector withoutNulls(Vector vector) {
    int[] rows = present.ints(vector.size());
    int count = 0;
    for (int row = 0; row < vector.size(); row++) {
      rows[count] = row;
      count += vector.isNullAt(row) ? 0 : 1;
    }
    return vector.take(rows, count, null, present.child(0));
  }

  private void appendExtremes(Vector values, VectorBuilder to) {
    int size = values.size();
    if (values instanceof IntVector ints) {
      int[] all = ints.values();
      int min = all[0];
      int max = all[0];
      for (int i = 0; i < size; i++) {
        min = Math.min(min, all[i]);
        max = Math.max(max, all[i]);
      }
      to.append(new IntVector(type, 2, new int[] {min, max}, null));
    } else if (values instanceof LongVector longs) {
      long[] all = longs.values();
      long min = all[0];
      long max = all[0];
      for (int i = 0; i < size; i++) {
        min = Math.min(min, all[i]);
        max = Math.max(max, all[i]);
      }
      to.append(new LongVector(type, 2, new long[] {min, max}, null));
    } else if (values instanceof DoubleVector doubles) {
      appendDoubles(doubles.values(), size, to);
    } else if (values instanceof BytesVector strings) {
      appendStrings(strings, to);
    } else {
      int min = 0;
      int max = 0;
      for (int i = 1; i < size; i++) {
        min = RowOrder.compareValues(values, i, values, min) < 0 ? i : min;
        max = RowOrder.compareValues(values, i, values, max) > 0 ? i : max;
      }
      to.append(values, new int[] {min, max}, 2);
    }
  }

  private void appendDoubles(double[] all, int size, VectorBuilder to) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < size; i++) {
      double value = all[i];
      if (value < min) {
        min = value;
      }
      if (value > max) {
        max = value;
      }
      if (Double.isNaN(value)) {
        sawNaN = true;
      }
    }
    if (min <= max) {
      to.append(new DoubleVector(type, 2, new double[] {min, max}, null));
    }
  }

  private static void appendStrings(BytesVector strings, VectorBuilder to) {
    int[] offsets = strings.offsets();
    int min = 0;
    int max = 0;
    long minHead = head(strings.data(), offsets[0], offsets[1]);
    long maxHead = minHead;
    for (int i = 1; i < strings.size(); i++) {
      long head = head(strings.data(), offsets[i], offsets[i + 1]);
      if (head < minHead || (head == minHead && breakTie(strings, i, min) < 0)) {
        min = i;
        minHead = head;
      } else if (head > maxHead || (head == maxHead && breakTie(strings, i, max) > 0)) {
        max = i;
        maxHead = head;
      }
    }
    to.append(strings, new int[] {min, max}, 2);
  }

  /** The first eight bytes, as a number that orders as they do. */
  private static long head(byte[] data, int start, int end) {
    long word = Long.reverseBytes(Words.getLong(data, start));
    return (end - start >= 8 ? word : word & ~(-1L >>> (8 * (end - start)))) ^ Long.MIN_VALUE;
  }

  private static int breakTie(BytesVector strings, int row, int other) {
    int[] offsets = strings.offsets();
    int length = offsets[row + 1] - offsets[row];
    int otherLength = offsets[other + 1] - offsets[other];
    return Math.min(length, otherLength) <= 8
        ? length - otherLength
        : RowOrder.compareValues(strings, row, strings, other);
  }

  private static byte[] bytes(BytesVector strings, int row) {
    return Arrays.copyOfRange(strings.data(), strings.offsets()[row], strings.offsets()[row + 1]);
  }

  private ColumnBounds shortened(byte[] min, byte[] max) {
    int mismatch = Arrays.mismatch(min, max);
    int common = Math.min(LONGEST_BOUND, mismatch < 0 ? min.length : mismatch);
    int keep = Math.min(LONGEST_BOUND, Math.max(KEPT_BYTES, common + KEPT_PAST_COMMON_PREFIX));
    byte[] high = max.length <= keep ? max : roundUp(cut(max, keep));
    return new ColumnBounds(
        CatalystValues.ofBytes(type, min.length <= keep ? min : cut(min, keep)),
        high == null ? null : CatalystValues.ofBytes(type, high),
        nullCount,
        false,
        min.length <= keep && max.length <= keep ? Trust.EXACT : Trust.ENCLOSING);
  }

  /** Cuts between UTF-8 characters, for the sake of whoever is shown the bound. */
  private static byte[] cut(byte[] value, int keep) {
    int length = keep;
    while (length > keep - 3 && (value[length] & 0xC0) == 0x80) {
      length--;
    }
    return Arrays.copyOf(value, length);
  }

  /** A value above all that start with the prefix; null if there is none. */
  private static byte @Nullable [] roundUp(byte[] prefix) {
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (prefix[last] != (byte) 0xFF) {
        prefix[last]++;
        return Arrays.copyOf(prefix, last + 1);
      }
    }
    return null;
  }
}
