package dev.longbow.core.vector;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.SpecializedGettersReader;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A growing flat column that owns its bytes: the way to keep rows beyond their batch. */
public final class VectorBuilder {
  private static final int MAX_EXPECTED_BYTES = 1 << 30;

  private final DataType type;
  private final Storage storage;
  private final List<VectorBuilder> children;
  private final Scratch scratch = new Scratch();
  private int size;
  private int capacity;
  private boolean @Nullable [] nulls;

  /** The values of an int column, or the offsets of bytes and lists. */
  private int[] ints = {0};

  private long[] longs = {};
  private long[] highs = {};
  private double[] doubles = {};
  private byte[] bytes = new byte[BytesVector.PADDING];

  public VectorBuilder(DataType type) {
    this.type = type;
    this.storage = Storage.of(type);
    this.children = Storage.childTypes(type).stream().map(VectorBuilder::new).toList();
  }

  public int size() {
    return size;
  }

  /** The memory held, used or not. */
  public long sizeInBytes() {
    long total = 4L * ints.length + 8L * longs.length + 8L * highs.length + 8L * doubles.length;
    total += bytes.length + (nulls == null ? 0L : nulls.length);
    for (VectorBuilder child : children) {
      total += child.sizeInBytes();
    }
    return total;
  }

  /** Empties the column and keeps its arrays, which voids the vectors built so far. */
  public void clear() {
    size = 0;
    nulls = null;
    children.forEach(VectorBuilder::clear);
  }

  /** The rows so far, without a copy. Later appends leave the result as it is. */
  public Vector build() {
    return switch (storage) {
      case INT -> new IntVector(type, size, ints, nulls);
      case LONG -> new LongVector(type, size, longs, nulls);
      case DOUBLE -> new DoubleVector(type, size, doubles, nulls);
      case INT128 -> new Int128Vector(type, size, highs, longs, nulls);
      case BYTES -> new BytesVector(type, size, ints, bytes, nulls);
      case LIST -> new ListVector(type, size, ints, children.get(0).build(), nulls);
      case STRUCT ->
          new StructVector(type, size, children.stream().map(VectorBuilder::build).toList(), nulls);
    };
  }

  public void append(Vector source) {
    append(source, 0, source.size());
  }

  /** Appends the given rows, in the given order. */
  public void append(Vector source, int[] rows, int count) {
    append(source.take(rows, count, scratch.child(0)));
  }

  /** Appends {@code count} rows from {@code start} on. */
  public void append(Vector source, int start, int count) {
    reserve(count);
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, start, nullFlags(), size, count);
    }
    if (source instanceof DictionaryVector encoded) {
      int[] ids = scratch.ints(count);
      System.arraycopy(encoded.ids(), start, ids, 0, count);
      copyValues(encoded.dictionary().take(ids, count, null, scratch.child(1)), 0, count);
    } else {
      copyValues(source, start, count);
    }
    size += count;
  }

  private void copyValues(Vector source, int start, int count) {
    switch (storage) {
      case INT -> System.arraycopy(((IntVector) source).values(), start, ints, size, count);
      case LONG -> System.arraycopy(((LongVector) source).values(), start, longs, size, count);
      case DOUBLE ->
          System.arraycopy(((DoubleVector) source).values(), start, doubles, size, count);
      case INT128 -> {
        System.arraycopy(((Int128Vector) source).high(), start, highs, size, count);
        System.arraycopy(((Int128Vector) source).low(), start, longs, size, count);
      }
      case BYTES -> {
        int[] offsets = ((BytesVector) source).offsets();
        int length = copyOffsets(offsets, start, count);
        reserveBytes(length);
        System.arraycopy(((BytesVector) source).data(), offsets[start], bytes, ints[size], length);
      }
      case LIST -> {
        int[] offsets = ((ListVector) source).offsets();
        int length = copyOffsets(offsets, start, count);
        children.get(0).append(((ListVector) source).elements(), offsets[start], length);
      }
      case STRUCT -> {
        for (int field = 0; field < children.size(); field++) {
          children.get(field).append(((StructVector) source).getChild(field), start, count);
        }
      }
    }
  }

  private int copyOffsets(int[] offsets, int start, int count) {
    int shift = ints[size] - offsets[start];
    for (int i = 1; i <= count; i++) {
      ints[size + i] = offsets[start + i] + shift;
    }
    return offsets[start + count] - offsets[start];
  }

  public void appendNull() {
    reserve(1);
    nullFlags()[size] = true;
    switch (storage) {
      case BYTES, LIST -> ints[size + 1] = ints[size];
      case STRUCT -> children.forEach(VectorBuilder::appendNull);
      default -> {}
    }
    size++;
  }

  /** Appends one field of a Spark row, or one element of a Spark array. */
  public void appendFrom(SpecializedGetters source, int ordinal) {
    appendValue(SpecializedGettersReader.read(source, ordinal, type, true, false));
  }

  /** Appends a Catalyst value of this column's type. */
  public void appendValue(@Nullable Object value) {
    if (value == null) {
      appendNull();
      return;
    }
    reserve(1);
    switch (storage) {
      case INT ->
          ints[size] = value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).intValue();
      case LONG ->
          longs[size] = value instanceof Decimal decimal ? unscaledLong(decimal) : (Long) value;
      case DOUBLE -> doubles[size] = ((Number) value).doubleValue();
      case INT128 -> {
        BigDecimal exact = atScale((Decimal) value);
        if (exact.precision() <= Decimal.MAX_LONG_DIGITS()) {
          longs[size] = unscaledLong((Decimal) value);
          highs[size] = longs[size] >> 63;
        } else {
          longs[size] = exact.unscaledValue().longValue();
          highs[size] = exact.unscaledValue().shiftRight(Long.SIZE).longValue();
        }
      }
      case BYTES -> {
        UTF8String text =
            value instanceof byte[] raw ? UTF8String.fromBytes(raw) : (UTF8String) value;
        reserveBytes(text.numBytes());
        text.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + ints[size]);
        ints[size + 1] = ints[size] + text.numBytes();
      }
      case LIST -> {
        children.get(0).appendElements(value);
        ints[size + 1] = children.get(0).size;
      }
      case STRUCT -> {
        for (int field = 0; field < children.size(); field++) {
          children.get(field).appendFrom((InternalRow) value, field);
        }
      }
    }
    size++;
  }

  /** Appends the unscaled value of a decimal of over 18 digits. */
  public void appendWide(long high, long low) {
    reserve(1);
    highs[size] = high;
    longs[size++] = low;
  }

  private void appendElements(Object list) {
    if (list instanceof MapData map) {
      reserve(map.numElements());
      children.get(0).appendElements(map.keyArray());
      children.get(1).appendElements(map.valueArray());
      size += map.numElements();
    } else {
      ArrayData array = (ArrayData) list;
      for (int i = 0; i < array.numElements(); i++) {
        appendFrom(array, i);
      }
    }
  }

  private long unscaledLong(Decimal value) {
    return value.scale() == ((DecimalType) type).scale()
        ? value.toUnscaledLong()
        : atScale(value).unscaledValue().longValueExact();
  }

  private BigDecimal atScale(Decimal value) {
    return value.toJavaBigDecimal().setScale(((DecimalType) type).scale(), RoundingMode.HALF_UP);
  }

  private boolean[] nullFlags() {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    return nulls;
  }

  /** Makes room for so many times the rows so far, if they are as long as these. */
  public void expect(double times) {
    reserve((int) (size * (times - 1)));
    if (storage == Storage.BYTES) {
      reserveBytes((int) Math.min(ints[size] * (times - 1), MAX_EXPECTED_BYTES - ints[size]));
    }
    children.forEach(child -> child.expect(times));
  }

  /** Makes room for {@code count} more rows. */
  public void reserve(int count) {
    int needed = Math.addExact(size, count);
    if (needed <= capacity) {
      return;
    }
    capacity = Scratch.grown(capacity, needed);
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, capacity);
    }
    switch (storage) {
      case INT, BYTES, LIST -> ints = Arrays.copyOf(ints, capacity + 1);
      case LONG -> longs = Arrays.copyOf(longs, capacity);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
      case INT128 -> {
        longs = Arrays.copyOf(longs, capacity);
        highs = Arrays.copyOf(highs, capacity);
      }
      case STRUCT -> {}
    }
  }

  private void reserveBytes(int length) {
    int needed = Math.toIntExact((long) ints[size] + length + BytesVector.PADDING);
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Scratch.grown(bytes.length, needed));
    }
  }
}
