package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.NullType;

/**
 * Lays vectors out as Arrow arrays. What lies in a null row's slot may be the very value that a
 * query masked, so none of it reaches the file.
 */
final class VectorEncoder {
  private final BatchBody body;

  VectorEncoder(BatchBody body) {
    this.body = body;
  }

  /** The vector has no dictionary, at any depth. */
  void encode(Vector vector, Scratch scratch) throws IOException {
    int size = vector.size();
    if (vector.dataType() instanceof NullType) {
      body.addNode(size, size);
      return;
    }
    int nullCount = vector.numNulls();
    boolean[] nulls = nullCount == 0 ? null : vector.nulls();
    body.addNode(size, nullCount);
    if (nulls == null) {
      body.addAbsentBuffer();
    } else {
      addBits(size, row -> !vector.isNullAt(row));
    }
    if (vector instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        encode(nulls == null ? field : masked(field, nulls, scratch), scratch.child(1));
      }
    } else if (vector instanceof BytesVector || vector instanceof ListVector) {
      encodeWithOffsets(nulls == null ? vector : masked(vector, nulls, scratch), scratch.child(1));
    } else if (vector.dataType() instanceof BooleanType) {
      addBits(size, row -> !vector.isNullAt(row) && vector.getInt(row) != 0);
    } else {
      int width = ArrowTypes.width(vector.dataType());
      body.addBuffer(
          (long) size * width,
          out -> {
            putValues(vector, width, out);
            for (int row = 0; nulls != null && row < size; row++) {
              if (nulls[row]) {
                int at = out.arrayOffset() + row * width;
                Arrays.fill(out.array(), at, at + width, (byte) 0);
              }
            }
          });
    }
  }

  /** A copy with further nulls, in which null strings and lists are empty. */
  private static Vector masked(Vector vector, boolean[] further, Scratch scratch) {
    int size = vector.size();
    int[] all = scratch.ints(size);
    boolean[] nulls = scratch.nulls(size);
    for (int row = 0; row < size; row++) {
      all[row] = row;
      nulls[row] = further[row] || vector.isNullAt(row);
    }
    return vector.take(all, size, nulls, scratch.child(0));
  }

  private void encodeWithOffsets(Vector vector, Scratch scratch) throws IOException {
    int size = vector.size();
    // Builders and take() both start their offsets at zero.
    int[] offsets =
        vector instanceof BytesVector strings ? strings.offsets() : ((ListVector) vector).offsets();
    body.addBuffer(4L * size + 4, out -> out.asIntBuffer().put(offsets, 0, size + 1));
    if (vector instanceof BytesVector strings) {
      body.addBuffer(offsets[size], out -> out.put(strings.data(), 0, offsets[size]));
    } else {
      encode(((ListVector) vector).elements(), scratch);
    }
  }

  private void addBits(int size, IntPredicate isSet) throws IOException {
    body.addBuffer(
        (size + 7L) / 8,
        out -> {
          for (int start = 0; start < size; start += 8) {
            int bits = 0;
            for (int bit = 0; bit < Math.min(8, size - start); bit++) {
              bits |= (isSet.test(start + bit) ? 1 : 0) << bit;
            }
            out.put((byte) bits);
          }
        });
  }

  private static void putValues(Vector vector, int width, ByteBuffer out) {
    int size = vector.size();
    if (vector instanceof IntVector ints) {
      putInts(ints.values(), size, width, out);
    } else if (vector instanceof LongVector longs && width == 8) {
      out.asLongBuffer().put(longs.values(), 0, size);
    } else if (vector instanceof LongVector decimals) {
      long[] values = decimals.values();
      for (int i = 0; i < size; i++) {
        out.putLong(16 * i, values[i]).putLong(16 * i + 8, values[i] >> 63);
      }
    } else if (vector instanceof Int128Vector decimals) {
      for (int i = 0; i < size; i++) {
        out.putLong(16 * i, decimals.low()[i]).putLong(16 * i + 8, decimals.high()[i]);
      }
    } else if (width == 8) {
      out.asDoubleBuffer().put(((DoubleVector) vector).values(), 0, size);
    } else {
      double[] values = ((DoubleVector) vector).values();
      for (int i = 0; i < size; i++) {
        out.putFloat(4 * i, (float) values[i]);
      }
    }
  }

  private static void putInts(int[] values, int size, int width, ByteBuffer out) {
    if (width == 4) {
      out.asIntBuffer().put(values, 0, size);
    } else if (width == 2) {
      for (int i = 0; i < size; i++) {
        out.putShort(2 * i, (short) values[i]);
      }
    } else {
      for (int i = 0; i < size; i++) {
        out.put(i, (byte) values[i]);
      }
    }
  }
}
