package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Words;

/** A checked position within a part of a page. */
final class Cursor {
  final byte[] data;
  private final int end;
  private int at;

  Cursor(byte[] data, int from, int to) {
    this.data = data;
    this.at = from;
    this.end = to;
  }

  int position() {
    return at;
  }

  int remaining() {
    return end - at;
  }

  /** Passes over bytes and returns where they start. */
  int skip(long length) {
    Damage.unless(length >= 0 && length <= remaining(), "a page ends before its values do");
    at += (int) length;
    return at - (int) length;
  }

  /** The next bytes as a part of their own. */
  Cursor split(long length) {
    int start = skip(length);
    return new Cursor(data, start, at);
  }

  /** The next bytes, after their four-byte length. */
  Cursor splitPrefixed() {
    return split(Words.getInt(data, skip(4)));
  }

  Cursor copy() {
    return new Cursor(data, at, end);
  }

  int nextByte() {
    return data[skip(1)] & 0xFF;
  }

  long nextVarint() {
    long value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      int part = nextByte();
      value |= (long) (part & 0x7F) << shift;
      if (part < 0x80) {
        return value;
      }
    }
    throw new Damage("a number in a page does not end");
  }

  long nextZigzag() {
    long value = nextVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
