package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.cpu.view.Bytes;
import java.util.Arrays;

/** Remembers the numbers of short strings, each packed in two words at one possible place. */
final class ShortStringCache {
  /** With more distinct strings than this, the cache would no longer fit the processor's. */
  static final int MAX_STRINGS = 1 << 14;

  private static final int PLACES_PER_STRING = 16;
  private static final long EMPTY = -1;

  private long[] words = {};
  private int[] numbers = {};

  long sizeInBytes() {
    return 8L * words.length + 4L * numbers.length;
  }

  /** Makes room for as many distinct strings, forgetting all if the cache must grow. */
  void reserve(int strings) {
    int places = Integer.highestOneBit(Math.max(1024, strings * PLACES_PER_STRING));
    if (places > numbers.length) {
      numbers = new int[places];
      words = new long[2 * places];
      Arrays.fill(words, EMPTY);
    }
  }

  /** Gives each row its number, or -1. */
  void find(BytesVector strings, int[] found) {
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    long[] known = words;
    int[] knownNumbers = numbers;
    int shift = shift();
    int count = strings.size();
    for (int i = 0; i < count; i++) {
      int start = offsets[i];
      int length = offsets[i + 1] - start;
      long first = Bytes.first(data, start, length);
      long second = Bytes.second(data, start, length);
      int place = (int) (Hashes.of(first, second) >>> shift);
      long difference = (known[2 * place] ^ first) | (known[2 * place + 1] ^ second);
      found[i] = knownNumbers[place] | (int) ((difference | -difference) >> 63);
    }
  }

  void remember(BytesVector strings, int[] found) {
    int[] offsets = strings.offsets();
    for (int i = 0; i < strings.size(); i++) {
      int length = offsets[i + 1] - offsets[i];
      if (length <= Bytes.SHORT) {
        long first = Bytes.first(strings.data(), offsets[i], length);
        long second = Bytes.second(strings.data(), offsets[i], length);
        int place = (int) (Hashes.of(first, second) >>> shift());
        words[2 * place] = first;
        words[2 * place + 1] = second;
        numbers[place] = found[i];
      }
    }
  }

  private int shift() {
    return Long.numberOfLeadingZeros(numbers.length - 1L);
  }
}
