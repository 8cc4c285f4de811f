package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Words;
import java.util.Arrays;

/**
 * Small integers in Parquet's mix of repeated and bit-packed runs: levels, dictionary ids and
 * booleans. Only the runs' headers are read up front; after that any value can be reached.
 */
final class Runs {
  /** Unpacking all and choosing beats picking singly when more than one in this many is wanted. */
  private static final int SPARSE = 4;

  private static final int SHORT_RUN = 128;

  private final Scratch bitmap = new Scratch();
  private byte[] data = {};
  private int width;
  private int count;

  /** The first value of each run, and after them the number of values. */
  private int[] starts = new int[9];

  /** A repeated run's value, or where a packed run's bytes start. */
  private int[] contents = new int[8];

  private boolean[] packed = new boolean[8];

  /** Reads runs until the bytes end or there are {@code limit} values. */
  void parse(Cursor in, int bits, int limit) {
    Damage.unless(bits <= 32, "a page's values are wider than 32 bits");
    reset(in, bits);
    if (bits == 0) {
      add(limit, 0, false);
    }
    while (size() < limit && in.remaining() > 0) {
      long header = in.nextVarint();
      long length = Math.min(header >>> 1, Integer.MAX_VALUE);
      int left = limit - size();
      if ((header & 1) == 0) {
        int bytes = (bits + 7) / 8;
        int value = BitPacking.get(data, in.skip(bytes), 8 * bytes, 0);
        Damage.unless(bits == 32 || value >>> bits == 0, "a run's value is wider than its page's");
        add((int) Math.min(length, left), value, false);
      } else {
        // Some writers do not pad the last group of eight.
        long bytes = Math.min(length * bits, in.remaining());
        long values = bytes == length * bits ? 8 * length : 8 * bytes / bits;
        add((int) Math.min(values, left), in.skip(bytes), true);
      }
    }
    if (bits == 1 && count > 1 && size() / count < SHORT_RUN) {
      joinBits();
    }
  }

  /** Rewrites the runs as one, so that later passes over them do not branch every few values. */
  private void joinBits() {
    int size = size();
    byte[] joined = bitmap.bytes(size / 8);
    long pending = 0;
    int bit = 0;
    for (int run = 0; run < count; run++) {
      for (int from = contents[run]; bit < starts[run + 1]; from += packed[run] ? 7 : 0) {
        int taken = Math.min(56, starts[run + 1] - bit);
        long word = packed[run] ? Words.getLong(data, from) : -from;
        int filled = bit & 7;
        pending |= (word & ((1L << taken) - 1)) << filled;
        Words.putLong(joined, bit >>> 3, pending);
        pending >>>= (filled + taken) & ~7;
        bit += taken;
      }
    }
    data = joined;
    count = 0;
    add(size, 0, true);
  }

  /** Takes the bytes as one bit a value, as plain booleans are. */
  void parseBits(Cursor in, int limit) {
    reset(in, 1);
    add((int) Math.min(limit, 8L * in.remaining()), in.position(), true);
  }

  /** Reads the levels of the earliest writers, packed with the highest bit first. */
  void parseHighBitFirst(Cursor in, int bits, int values) {
    reset(in, bits);
    long bit = 8L * in.skip(((long) values * bits + 7) / 8);
    for (int i = 0; i < values; i++, bit += bits) {
      long word = Long.reverseBytes(Words.getLong(data, (int) (bit >>> 3)));
      add(1, (int) ((word << (bit & 7)) >>> (64 - bits)), false);
    }
  }

  private void reset(Cursor in, int bits) {
    data = in.data;
    width = bits;
    count = 0;
  }

  private void add(int length, int content, boolean isPacked) {
    if (length == 0) {
      return;
    }
    if (count == contents.length) {
      starts = Arrays.copyOf(starts, 2 * count + 1);
      contents = Arrays.copyOf(contents, 2 * count);
      packed = Arrays.copyOf(packed, 2 * count);
    }
    contents[count] = content;
    packed[count] = isPacked;
    starts[count + 1] = starts[count] + length;
    count++;
  }

  int size() {
    return starts[count];
  }

  /** The run that holds {@code first}, given that {@code length} values are needed from there. */
  private int find(int first, int length) {
    Damage.unless(length <= size() - first, "a page ends before its values do");
    int found = Arrays.binarySearch(starts, 0, count, first);
    return found >= 0 ? found : -found - 2;
  }

  void read(int first, int length, int[] to, int at) {
    int end = first + length;
    for (int run = find(first, length), next = first; next < end; run++) {
      int taken = Math.min(end, starts[run + 1]) - next;
      int target = at + next - first;
      if (packed[run]) {
        BitPacking.unpack(data, contents[run], width, next - starts[run], taken, to, target);
      } else {
        Arrays.fill(to, target, target + taken, contents[run]);
      }
      next += taken;
    }
  }

  /** The chosen values, at the start of an array in {@code into}. */
  int[] read(Selection chosen, Scratch into) {
    int[] picks = chosen.picks();
    int first = chosen.first();
    int wanted = chosen.count();
    int[] to = into.ints(wanted);
    if (picks == null) {
      read(first, wanted, to, 0);
    } else if (wanted > chosen.span() / SPARSE) {
      int[] all = into.child(0).ints(chosen.span());
      read(first, chosen.span(), all, 0);
      for (int i = 0; i < wanted; i++) {
        to[i] = all[picks[i]];
      }
    } else {
      int run = find(first, chosen.span());
      for (int i = 0; i < wanted; i++) {
        int index = first + picks[i];
        while (index >= starts[run + 1]) {
          run++;
        }
        to[i] =
            packed[run]
                ? BitPacking.get(data, contents[run], width, index - starts[run])
                : contents[run];
      }
    }
    return to;
  }

  /** How many of the values from {@code first} up to {@code end} equal {@code value}. */
  int occurrences(int value, int first, int end) {
    int found = 0;
    for (int run = find(first, end - first), next = first; next < end; run++) {
      int stop = Math.min(end, starts[run + 1]);
      if (packed[run]) {
        found += packedOccurrences(value, contents[run], next - starts[run], stop - starts[run]);
      } else if (contents[run] == value) {
        found += stop - next;
      }
      next = stop;
    }
    return found;
  }

  private int packedOccurrences(int value, int start, int first, int end) {
    int found = 0;
    if (width == 1 && value == 1) {
      for (int bit = first; bit < end; bit += Math.min(56, end - bit)) {
        long word = Words.getLong(data, start + (bit >>> 3)) >>> (bit & 7);
        found += Long.bitCount(word & ((1L << Math.min(56, end - bit)) - 1));
      }
    } else {
      for (int i = first; i < end; i++) {
        found += BitPacking.get(data, start, width, i) == value ? 1 : 0;
      }
    }
    return found;
  }
}
