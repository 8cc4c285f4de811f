package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Words;

/** A stream of integers in the DELTA_BINARY_PACKED encoding. */
final class DeltaIntegers {
  private final Cursor in;
  private final int miniblocks;
  private final int miniblockValues;
  private long left;
  private long last;
  private boolean started;

  private long leastDelta;
  private int widthsAt;
  private int miniblock;
  private int width;
  private long bit;
  private int leftInMiniblock;

  DeltaIntegers(Cursor in) {
    this.in = in;
    long blockValues = in.nextVarint();
    long parts = in.nextVarint();
    Damage.unless(
        parts > 0
            && blockValues >= parts
            && blockValues <= Integer.MAX_VALUE
            && blockValues % (8 * parts) == 0,
        "a delta-encoded page has an impossible block size");
    miniblocks = (int) parts;
    miniblockValues = (int) (blockValues / parts);
    miniblock = miniblocks;
    left = in.nextVarint();
    last = in.nextZigzag();
  }

  /** Starts a stream, and moves the cursor to what follows it. */
  static DeltaIntegers split(Cursor in) {
    DeltaIntegers stream = new DeltaIntegers(in.copy());
    DeltaIntegers passed = new DeltaIntegers(in);
    for (passed.left--; passed.left > 0; passed.left -= passed.miniblockValues) {
      passed.startMiniblock();
    }
    return stream;
  }

  long next() {
    Damage.unless(left > 0, "a page ends before its values do");
    if (started) {
      if (leftInMiniblock == 0) {
        startMiniblock();
      }
      leftInMiniblock--;
      last += leastDelta + nextBits();
    }
    started = true;
    left--;
    return last;
  }

  private long nextBits() {
    int at = (int) (bit >>> 3);
    int shift = (int) bit & 7;
    bit += width;
    long word = Words.getLong(in.data, at) >>> shift;
    if (shift + width > 64) {
      word |= (long) in.data[at + 8] << (64 - shift);
    }
    return width == 64 ? word : word & ((1L << width) - 1);
  }

  private void startMiniblock() {
    if (miniblock == miniblocks) {
      leastDelta = in.nextZigzag();
      widthsAt = in.skip(miniblocks);
      miniblock = 0;
    }
    width = in.data[widthsAt + miniblock++] & 0xFF;
    Damage.unless(width <= 64, "a delta is wider than 64 bits");
    // Some writers do not pad the last miniblock.
    long needed = (Math.min(left, miniblockValues) * width + 7) / 8;
    long padded = (long) miniblockValues * width / 8;
    bit = 8L * in.skip(Math.max(needed, Math.min(padded, in.remaining())));
    leftInMiniblock = miniblockValues;
  }
}
