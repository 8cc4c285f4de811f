package dev.longbow.core.frame;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads what {@link FrameWriter} wrote. */
public final class FrameReader {
  private final List<DataType> types;
  private final Scratch scratch = new Scratch();
  private byte[] bytes = {};
  private int at;

  public FrameReader(List<DataType> types) {
    this.types = types;
  }

  /** The frame's rows, valid until the next call and while {@code frame} is unchanged. */
  public Batch decode(byte[] frame, int start) {
    bytes = frame;
    at = start;
    int rows = (int) getLong();
    List<Vector> columns = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      columns.add(get(types.get(i), rows, scratch.child(i)));
    }
    return Batch.of(rows, columns);
  }

  private Vector get(DataType type, int size, Scratch into) {
    boolean[] nulls = getNulls(size, into);
    return switch (Storage.of(type)) {
      case INT -> new IntVector(type, size, getInts(size, into), nulls);
      case LONG -> new LongVector(type, size, getLongs(size, into), nulls);
      case DOUBLE -> {
        double[] values = into.doubles(size);
        view(8 * size).asDoubleBuffer().get(values, 0, size);
        yield new DoubleVector(type, size, values, nulls);
      }
      case INT128 ->
          new Int128Vector(type, size, getLongs(size, into.child(0)), getLongs(size, into), nulls);
      case BYTES -> {
        int[] offsets = getOffsets(size, true, into);
        at = offsets[size];
        yield new BytesVector(type, size, offsets, bytes, nulls);
      }
      case LIST -> {
        int[] offsets = getOffsets(size, false, into);
        Vector elements = get(Storage.childTypes(type).get(0), offsets[size], into.child(0));
        yield new ListVector(type, size, offsets, elements, nulls);
      }
      case STRUCT -> {
        List<Vector> fields = new ArrayList<>();
        for (DataType field : Storage.childTypes(type)) {
          fields.add(get(field, size, into.child(fields.size())));
        }
        yield new StructVector(type, size, fields, nulls);
      }
    };
  }

  private boolean @Nullable [] getNulls(int size, Scratch into) {
    if (bytes[at++] == 0) {
      return null;
    }
    long[] flags = getLongs(size, scratch);
    boolean[] nulls = into.nulls(size);
    for (int i = 0; i < size; i++) {
      nulls[i] = flags[i] != 0;
    }
    return nulls;
  }

  private int[] getOffsets(int size, boolean intoFrame, Scratch into) {
    long[] lengths = getLongs(size, scratch);
    int[] offsets = into.ints(size + 1);
    int end = intoFrame ? at : 0;
    for (int i = 0; i < size; i++) {
      offsets[i] = end;
      end += (int) lengths[i];
    }
    offsets[size] = end;
    return offsets;
  }

  private int[] getInts(int size, Scratch into) {
    long[] wide = getLongs(size, scratch);
    int[] values = into.ints(size);
    for (int i = 0; i < size; i++) {
      values[i] = (int) wide[i];
    }
    return values;
  }

  private long[] getLongs(int size, Scratch into) {
    long[] values = into.longs(size);
    long min = getLong();
    int bits = bytes[at++];
    if (bits > FrameWriter.MAX_PACKED_BITS) {
      view(8 * size).asLongBuffer().get(values, 0, size);
    } else if (bits == 0) {
      Arrays.fill(values, 0, size, min);
    } else {
      byte[] in = bytes;
      long mask = (1L << bits) - 1;
      long bit = 8L * at;
      for (int i = 0; i < size; i++) {
        values[i] = min + (Words.getLong(in, (int) (bit >>> 3)) >>> (bit & 7) & mask);
        bit += bits;
      }
      at = (int) ((bit + 7) >>> 3);
    }
    return values;
  }

  private ByteBuffer view(int length) {
    at += length;
    return ByteBuffer.wrap(bytes, at - length, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private long getLong() {
    at += 8;
    return Words.getLong(bytes, at - 8);
  }
}
