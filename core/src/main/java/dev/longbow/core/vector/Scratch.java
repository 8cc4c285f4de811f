package dev.longbow.core.vector;

import java.util.ArrayList;
import java.util.List;

/**
 * The reusable arrays behind one vector, so that a hot loop stays in the cache and allocates
 * nothing. Each accessor returns an array of at least the length asked for, holding anything.
 */
public final class Scratch {
  private int[] ints = {};
  private long[] longs = {};
  private double[] doubles = {};
  private byte[] bytes = {};
  private boolean[] nulls = {};
  private final List<Scratch> children = new ArrayList<>();

  public int[] ints(int length) {
    if (ints.length < length) {
      ints = new int[grown(ints.length, length)];
    }
    return ints;
  }

  public long[] longs(int length) {
    if (longs.length < length) {
      longs = new long[grown(longs.length, length)];
    }
    return longs;
  }

  public double[] doubles(int length) {
    if (doubles.length < length) {
      doubles = new double[grown(doubles.length, length)];
    }
    return doubles;
  }

  /** Includes the padding that a {@link BytesVector} needs. */
  public byte[] bytes(int length) {
    int padded = Math.addExact(length, BytesVector.PADDING);
    if (bytes.length < padded) {
      bytes = new byte[grown(bytes.length, padded)];
    }
    return bytes;
  }

  public boolean[] nulls(int length) {
    if (nulls.length < length) {
      nulls = new boolean[grown(nulls.length, length)];
    }
    return nulls;
  }

  /** A further set of arrays, for a nested vector or a second array of one kind. */
  public Scratch child(int index) {
    while (children.size() <= index) {
      children.add(new Scratch());
    }
    return children.get(index);
  }

  static int grown(int current, int needed) {
    return (int) Math.max(needed, Math.min(Integer.MAX_VALUE - 16L, current + (long) current / 2));
  }
}
