package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The non-null values of one leaf, gathered page by page in a {@link Scratch}. Decoders write into
 * the arrays directly. Strings stay dictionary ids for as long as nothing else is mixed in.
 */
final class Values {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 1024;

  final Storage storage;

  /** Values, ids, or the offsets of {@link #bytes}. */
  int[] ints = {};

  long[] longs = {};
  long[] highs = {};
  double[] doubles = {};

  private final DataType type;
  private final Scratch scratch;
  private byte[] bytes;
  private int size;
  private int capacity;

  /** Set while {@link #ints} holds ids. */
  private @Nullable BytesVector encodedBy;

  Values(DataType type) {
    this(type, new Scratch(), 0);
  }

  Values(DataType type, Scratch scratch, int expected) {
    this.type = type;
    this.storage = Storage.of(type);
    this.scratch = scratch;
    this.bytes = scratch.bytes(0);
    reserve(expected);
    if (storage == Storage.BYTES) {
      ints[0] = 0;
    }
  }

  int size() {
    return size;
  }

  /** Adds slots for flat values and returns the first. */
  int grow(int count) {
    flatten();
    return addSlots(count);
  }

  private int addSlots(int count) {
    if (size + count > capacity) {
      reserve(size + count);
    }
    size += count;
    return size - count;
  }

  private void reserve(int slots) {
    capacity = slots;
    switch (storage) {
      case LONG -> longs = moved(longs, scratch.longs(slots), size);
      case DOUBLE -> doubles = moved(doubles, scratch.doubles(slots), size);
      case INT128 -> {
        longs = moved(longs, scratch.longs(slots), size);
        highs = moved(highs, scratch.child(0).longs(slots), size);
      }
      default -> ints = moved(ints, scratch.ints(slots + 1), Math.min(ints.length, size + 1));
    }
  }

  /** A scratch array that had to grow comes back empty. */
  @SuppressWarnings("ReferenceEquality")
  static <T> T moved(T from, T to, int length) {
    if (from != to) {
      System.arraycopy(from, 0, to, 0, length);
    }
    return to;
  }

  /** The padded array of bytes, with room for {@code more} after those in use. */
  byte[] growBytes(int used, long more) {
    bytes = moved(bytes, scratch.bytes(checkedBytes(used + more)), used);
    return bytes;
  }

  static int checkedBytes(long length) {
    Damage.unless(length <= MAX_BYTES, "a page or a batch of it is over the limit of 2 GiB");
    return (int) length;
  }

  /** Appends dictionary entries by their ids, which are not yet known to be in range. */
  void appendEntries(Vector dictionary, int[] ids, int count) {
    if (dictionary instanceof BytesVector strings) {
      appendStrings(strings, ids, count);
      return;
    }
    int first = addSlots(count);
    try {
      // A dictionary's arrays are exactly as long as it is.
      switch (storage) {
        case INT -> lookUp(((IntVector) dictionary).values(), ids, count, ints, first);
        case LONG -> lookUp(((LongVector) dictionary).values(), ids, count, longs, first);
        case DOUBLE -> lookUp(((DoubleVector) dictionary).values(), ids, count, doubles, first);
        default -> {
          lookUp(((Int128Vector) dictionary).low(), ids, count, longs, first);
          lookUp(((Int128Vector) dictionary).high(), ids, count, highs, first);
        }
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      throw badId();
    }
  }

  private static Damage badId() {
    return new Damage("a value is not in its dictionary");
  }

  private static void lookUp(int[] entries, int[] ids, int count, int[] to, int first) {
    for (int i = 0; i < count; i++) {
      to[first + i] = entries[ids[i]];
    }
  }

  private static void lookUp(long[] entries, int[] ids, int count, long[] to, int first) {
    for (int i = 0; i < count; i++) {
      to[first + i] = entries[ids[i]];
    }
  }

  private static void lookUp(double[] entries, int[] ids, int count, double[] to, int first) {
    for (int i = 0; i < count; i++) {
      to[first + i] = entries[ids[i]];
    }
  }

  private void appendStrings(BytesVector dictionary, int[] ids, int count) {
    int last = dictionary.size() - 1;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= ids[i] | (last - ids[i]);
    }
    if (signs < 0) {
      throw badId();
    }
    if (size == 0 || encodedBy != null) {
      encodedBy = dictionary;
      int first = addSlots(count);
      System.arraycopy(ids, 0, ints, first, count);
    } else {
      appendSlices(dictionary.data(), dictionary.offsets(), 0, 0, ids, count);
    }
  }

  private void flatten() {
    BytesVector dictionary = encodedBy;
    if (dictionary != null) {
      int[] ids = Arrays.copyOf(ints, size);
      encodedBy = null;
      size = 0;
      ints[0] = 0;
      appendSlices(dictionary.data(), dictionary.offsets(), 0, 0, ids, ids.length);
    }
  }

  /**
   * Appends byte strings from padded data. String {@code s} ends at {@code bounds[s + 1]} and
   * starts {@code gap} bytes after {@code bounds[s]}.
   *
   * @param picks counted from {@code base}; null for the next {@code count} strings
   */
  void appendSlices(
      byte[] data, int[] bounds, int gap, int base, int @Nullable [] picks, int count) {
    int first = grow(count);
    int[] offsets = ints;
    int end = offsets[first];
    long total = 0;
    for (int i = 0; i < count; i++) {
      int slice = base + (picks == null ? i : picks[i]);
      total += bounds[slice + 1] - bounds[slice] - gap;
    }
    byte[] to = growBytes(end, total);
    for (int i = 0; i < count; i++) {
      int slice = base + (picks == null ? i : picks[i]);
      int start = bounds[slice] + gap;
      int length = bounds[slice + 1] - start;
      BytesVector.copyValue(data, start, to, end, length);
      end += length;
      offsets[first + i + 1] = end;
    }
  }

  /** The vector of {@code slots} slots, with the values in those that are not null. */
  Vector finish(boolean @Nullable [] nulls, int slots) {
    if (nulls != null) {
      reserve(slots);
      spread(nulls, slots);
    }
    return switch (storage) {
      case INT -> new IntVector(type, slots, ints, nulls);
      case LONG -> new LongVector(type, slots, longs, nulls);
      case DOUBLE -> new DoubleVector(type, slots, doubles, nulls);
      case INT128 -> new Int128Vector(type, slots, highs, longs, nulls);
      default ->
          encodedBy != null
              ? new DictionaryVector(slots, ints, encodedBy, nulls)
              : new BytesVector(type, slots, ints, bytes, nulls);
    };
  }

  /** The values as a dictionary, whose arrays of numbers have no slack for a bad id to hit. */
  Vector finishDictionary() {
    ints = storage == Storage.INT ? Arrays.copyOf(ints, size) : ints;
    return finish(null, size);
  }

  /** Works from the end, in place. A null slot repeats a neighbour, so ids stay in range. */
  private void spread(boolean[] nulls, int slots) {
    switch (storage) {
      case LONG -> spread(longs, nulls, slots);
      case INT128 -> {
        spread(longs, nulls, slots);
        spread(highs, nulls, slots);
      }
      case DOUBLE -> {
        for (int slot = slots - 1, value = size - 1; slot >= 0; slot--) {
          doubles[slot] = doubles[Math.max(value, 0)];
          value -= nulls[slot] ? 0 : 1;
        }
      }
      default -> {
        int shift = storage == Storage.BYTES && encodedBy == null ? 1 : 0;
        for (int slot = slots - 1, value = size - 1 + shift; slot >= 0; slot--) {
          ints[slot + shift] = ints[Math.max(value, 0)];
          value -= nulls[slot] ? 0 : 1;
        }
      }
    }
  }

  private void spread(long[] values, boolean[] nulls, int slots) {
    for (int slot = slots - 1, value = size - 1; slot >= 0; slot--) {
      values[slot] = values[Math.max(value, 0)];
      value -= nulls[slot] ? 0 : 1;
    }
  }
}
