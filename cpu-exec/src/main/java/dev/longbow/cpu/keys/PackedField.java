package dev.longbow.cpu.keys;

import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;

/**
 * The bits that one integer key takes in an array index: the value's distance from {@code base},
 * and above that, if the key has had nulls, a flag for them.
 */
record PackedField(long base, int valueBits, boolean nullable) {
  /** Covers the bounds with at least {@code bits} bits, and equal room to spare on either side. */
  static PackedField covering(Bounds bounds, int bits, boolean nullable) {
    int valueBits = Math.max(bits, bounds.bits());
    long spare = (1L << valueBits) - 1 - bounds.span();
    return new PackedField(bounds.min() - spare / 2, valueBits, nullable);
  }

  int bits() {
    return valueBits + (nullable ? 1 : 0);
  }

  /** Shifts the key in below the bits that {@code packed} has; false if a value does not fit. */
  boolean pack(Vector key, int count, int[] packed, Scratch scratch) {
    boolean[] nulls = key.nulls();
    if (nulls != null) {
      return (nullable || !key.hasNull())
          && packNullable(Vectors.longs(key, scratch), nulls, count, packed);
    }
    return key instanceof IntVector ints
        ? packInts(ints.values(), count, packed)
        : packLongs(((LongVector) key).values(), count, packed);
  }

  /** Distances may wrap around, which keeps different values apart all the same. */
  private boolean packInts(int[] values, int count, int[] packed) {
    int origin = (int) base;
    int bits = bits();
    int seen = 0;
    for (int i = 0; i < count; i++) {
      int distance = values[i] - origin;
      seen |= distance;
      packed[i] = packed[i] << bits | distance;
    }
    return seen >>> valueBits == 0;
  }

  private boolean packLongs(long[] values, int count, int[] packed) {
    int bits = bits();
    long seen = 0;
    for (int i = 0; i < count; i++) {
      long distance = values[i] - base;
      seen |= distance;
      packed[i] = packed[i] << bits | (int) distance;
    }
    return seen >>> valueBits == 0;
  }

  private boolean packNullable(long[] values, boolean[] nulls, int count, int[] packed) {
    int bits = bits();
    long seen = 0;
    for (int i = 0; i < count; i++) {
      int isNull = nulls[i] ? 1 : 0;
      long distance = (values[i] - base) & (isNull - 1);
      seen |= distance;
      packed[i] = packed[i] << bits | isNull << valueBits | (int) distance;
    }
    return seen >>> valueBits == 0;
  }
}
