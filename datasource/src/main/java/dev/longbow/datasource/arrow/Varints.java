package dev.longbow.datasource.arrow;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Signed numbers in as few bytes as they need: zigzag, then seven bits a byte, lowest first. */
final class Varints {
  private Varints() {}

  static void write(ByteArrayOutputStream out, long value) {
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }

  static long read(ByteBuffer in) {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      zigzag |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw new IllegalArgumentException("A number runs past 64 bits");
  }

  /** A count of bytes that follow. */
  static int readLength(ByteBuffer in) {
    long length = read(in);
    if (length < 0 || length > in.remaining()) {
      throw new IllegalArgumentException("A length runs past the end");
    }
    return (int) length;
  }
}
