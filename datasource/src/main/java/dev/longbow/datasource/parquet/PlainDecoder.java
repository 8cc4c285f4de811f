package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Words;

/** Values that lie one after another, each of a fixed width or after its length. */
final class PlainDecoder implements ValueDecoder {
  private static final int LENGTH_BYTES = 4;
  private static final int CACHE_LINE = 64;
  private static final int FETCHED_BYTES = 16 << 10;

  private final Leaf leaf;
  private final byte[] data;
  private final int start;
  private final int end;
  private final Scratch scratch;

  /** Where each value's length stands, for the first {@link #located} values and one more. */
  private int[] bounds = {};

  private int located;

  PlainDecoder(Leaf leaf, Cursor in, int slots, Scratch scratch) {
    this.leaf = leaf;
    this.data = in.data;
    this.start = in.position();
    this.end = start + in.remaining();
    this.scratch = scratch;
    if (leaf.width() == 0) {
      locate(slots);
    }
  }

  @Override
  public void read(Selection chosen, Values out) {
    int width = leaf.width();
    int needed = chosen.first() + chosen.span();
    Damage.unless(
        (long) needed * (width == 0 ? LENGTH_BYTES : width) <= end - start,
        "a page ends before its values do");
    int[] picks = chosen.picks();
    int count = chosen.count();
    if (width > 0) {
      int from = start + chosen.first() * width;
      if (picks == null) {
        leaf.append(data, from, width, count, out);
      } else {
        leaf.append(gather(from, width, picks, count), 0, width, count, out);
      }
      return;
    }
    Damage.unless(needed <= located, "a page ends before its values do");
    if (leaf.conversion() == Conversion.BYTES) {
      out.appendSlices(data, bounds, LENGTH_BYTES, chosen.first(), picks, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      int value = chosen.first() + (picks == null ? i : picks[i]);
      int from = bounds[value] + LENGTH_BYTES;
      leaf.append(data, from, bounds[value + 1] - from, 1, out);
    }
  }

  private byte[] gather(int from, int width, int[] picks, int count) {
    byte[] to = scratch.bytes(Math.multiplyExact(width, count));
    if (width <= Long.BYTES) {
      for (int i = 0; i < count; i++) {
        Words.putLong(to, i * width, Words.getLong(data, from + picks[i] * width));
      }
    } else {
      for (int i = 0; i < count; i++) {
        BytesVector.copyValue(data, from + picks[i] * width, to, i * width, width);
      }
    }
    return to;
  }

  /** Finds all values at once, while the page is still in the processor's cache. */
  private void locate(int slots) {
    int most = Math.min(slots, (end - start) / LENGTH_BYTES);
    int[] found = scratch.ints(most + 1);
    boolean longValues = end - start > (long) CACHE_LINE * slots;
    int at = start;
    int value = 0;
    found[0] = at;
    int fetched = start;
    while (value < most) {
      if (at >= fetched && longValues) {
        fetched = Math.min(end, at + FETCHED_BYTES);
        found[value + 1] = fetch(at, fetched);
      }
      int length = Words.getInt(data, at);
      if (length < 0 || length > end - at - LENGTH_BYTES) {
        break;
      }
      at += LENGTH_BYTES + length;
      found[++value] = at;
    }
    bounds = found;
    located = value;
  }

  /**
   * Brings bytes into the nearest cache all at once, where a walk from length to length would wait
   * for each. The result means nothing, but must be stored or the loop is optimised away.
   */
  private int fetch(int from, int to) {
    int any = 0;
    for (int at = from; at < to; at += CACHE_LINE) {
      any |= data[at];
    }
    return any;
  }

  /** The plain form of values whose first bytes all come first, then their second bytes, and on. */
  static Cursor joinByteStreams(Cursor in, int width, Scratch into) {
    Damage.unless(
        width > 0 && in.remaining() % width == 0, "a page's byte streams differ in length");
    int count = in.remaining() / width;
    byte[] joined = into.bytes(in.remaining());
    for (int stream = 0; stream < width && count > 0; stream++) {
      int from = in.skip(count);
      for (int i = 0; i < count; i++) {
        joined[i * width + stream] = in.data[from + i];
      }
    }
    return new Cursor(joined, 0, count * width);
  }
}
