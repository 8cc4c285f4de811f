package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Words;
import dev.longbow.cpu.view.Bytes;
import java.util.Arrays;

/** Remembers the numbers of short strings, each packed in two words at one possible place. */
final class ShortStringCache {
  /** With more distinct strings than this, the cache would no longer fit the processor's. */
  static final int MAX_STRINGS = 1 << 14;

  private static final int PLACES_PER_STRING = 16;
  private static final int ONE_WORD = 7;

  private long[] firsts = {};
  private long[] seconds = {};
  private int[] numbers = {};

  /** Whether every short string so far fits one word together with its length. */
  private boolean oneWord = true;

  long sizeInBytes() {
    return 20L * numbers.length;
  }

  /** Makes room for as many distinct strings, forgetting all if the cache must grow. */
  void reserve(int strings) {
    int places = Integer.highestOneBit(Math.max(1024, strings * PLACES_PER_STRING));
    if (places > numbers.length) {
      numbers = new int[places];
      firsts = new long[places];
      seconds = new long[places];
      Arrays.fill(numbers, -1);
    }
  }

  /** Gives each row its number, or -1, and returns whether all had one. */
  boolean find(BytesVector strings, int[] found) {
    return oneWord
        ? findByWord(strings.offsets(), strings.data(), strings.size(), found)
        : findByWords(strings.offsets(), strings.data(), strings.size(), found);
  }

  /** The length below the bytes, shifted up until all after them is gone. */
  private static long word(byte[] data, int start, int length) {
    return (Words.getLong(data, start) << 8 | length) << (56 - 8 * length);
  }

  private boolean findByWord(int[] offsets, byte[] data, int count, int[] found) {
    long[] known = firsts;
    int[] knownNumbers = numbers;
    int shift = shift();
    int signs = 0;
    int start = offsets[0];
    for (int i = 0; i < count; i++) {
      int end = offsets[i + 1];
      long word = word(data, start, end - start);
      int place = (int) (Hashes.of(word) >>> shift);
      int number = known[place] == word && end - start <= ONE_WORD ? knownNumbers[place] : -1;
      found[i] = number;
      signs |= number;
      start = end;
    }
    return signs >= 0;
  }

  private boolean findByWords(int[] offsets, byte[] data, int count, int[] found) {
    int shift = shift();
    int signs = 0;
    int start = offsets[0];
    for (int i = 0; i < count; i++) {
      int end = offsets[i + 1];
      long first = Bytes.first(data, start, end - start);
      long second = Bytes.second(data, start, end - start);
      int place = (int) (Hashes.of(first, second) >>> shift);
      int number = firsts[place] == first && seconds[place] == second ? numbers[place] : -1;
      found[i] = number;
      signs |= number;
      start = end;
    }
    return signs >= 0;
  }

  void remember(BytesVector strings, int[] found) {
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    for (int i = 0; i < strings.size(); i++) {
      int length = offsets[i + 1] - offsets[i];
      if (length > Bytes.SHORT) {
        continue;
      }
      if (oneWord && length > ONE_WORD) {
        oneWord = false;
        Arrays.fill(numbers, -1);
      }
      long first = oneWord ? word(data, offsets[i], length) : Bytes.first(data, offsets[i], length);
      long second = Bytes.second(data, offsets[i], length);
      int place = (int) ((oneWord ? Hashes.of(first) : Hashes.of(first, second)) >>> shift());
      firsts[place] = first;
      seconds[place] = second;
      numbers[place] = found[i];
    }
  }

  private int shift() {
    return Long.numberOfLeadingZeros(numbers.length - 1L);
  }
}
