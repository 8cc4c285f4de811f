package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.DictionaryUse;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Numbers the distinct values of a string column from zero up, null being one of them. */
final class StringNumbers {
  private static final int UNKNOWN = -1;
  private static final int PENDING = -2;

  private final HashIndex index;
  private final ShortStringCache cache = new ShortStringCache();
  private final DictionaryUse use = new DictionaryUse();
  private final Scratch scratch = new Scratch();
  private final DataType type;
  private int[] numberOfEntry = {};
  private int numberOfNull = UNKNOWN;

  StringNumbers(DataType type) {
    this.type = type;
    this.index = new HashIndex(List.of(type));
  }

  int size() {
    return index.size();
  }

  long sizeInBytes() {
    return index.sizeInBytes() + cache.sizeInBytes() + 4L * numberOfEntry.length;
  }

  void expect(double times) {
    index.expect(times);
  }

  /** The values so far, in the order of their numbers. */
  Vector values() {
    return index.column(0);
  }

  int[] number(Vector strings, int[] numbers) {
    if (strings instanceof DictionaryVector encoded && use.pays(encoded)) {
      numberByEntry(encoded, numbers);
    } else if (size() > ShortStringCache.MAX_STRINGS) {
      insert(strings.flat(scratch.child(0)), numbers);
    } else {
      numberByCache((BytesVector) strings.flat(scratch.child(0)), numbers);
    }
    return numbers;
  }

  private void numberByEntry(DictionaryVector strings, int[] numbers) {
    if (use.isNew()) {
      int entries = strings.dictionary().size();
      numberOfEntry = scratch.child(1).ints(entries);
      Arrays.fill(numberOfEntry, 0, entries, UNKNOWN);
    }
    int count = strings.size();
    int[] ids = strings.ids();
    Rows.gather(numberOfEntry, ids, count, numbers);
    numberNulls(strings, numbers);
    if (!anyUnknown(numbers, count)) {
      return;
    }
    int[] entries = scratch.ints(count);
    int missing = 0;
    for (int row = 0; row < count; row++) {
      if (numbers[row] == UNKNOWN && numberOfEntry[ids[row]] == UNKNOWN) {
        numberOfEntry[ids[row]] = PENDING;
        entries[missing++] = ids[row];
      }
    }
    insert(strings.dictionary().take(entries, missing, null, scratch.child(2)), numbers);
    for (int i = 0; i < missing; i++) {
      numberOfEntry[entries[i]] = numbers[i];
    }
    Rows.gather(numberOfEntry, ids, count, numbers);
    numberNulls(strings, numbers);
  }

  private void numberByCache(BytesVector strings, int[] numbers) {
    int count = strings.size();
    cache.reserve(size());
    boolean allKnown = cache.find(strings, numbers);
    numberNulls(strings, numbers);
    if (allKnown || !anyUnknown(numbers, count)) {
      return;
    }
    int[] rows = scratch.ints(count);
    int missing = 0;
    for (int row = 0; row < count; row++) {
      rows[missing] = row;
      missing += numbers[row] >>> 31;
    }
    BytesVector missed =
        missing == count ? strings : strings.take(rows, missing, null, scratch.child(2));
    int[] found = scratch.child(3).ints(missing);
    insert(missed, found);
    cache.remember(missed, found);
    for (int i = 0; i < missing; i++) {
      numbers[rows[i]] = found[i];
    }
  }

  private static boolean anyUnknown(int[] numbers, int count) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= numbers[i];
    }
    return signs < 0;
  }

  private void numberNulls(Vector strings, int[] numbers) {
    boolean[] nulls = strings.nulls();
    if (nulls == null) {
      return;
    }
    if (numberOfNull == UNKNOWN && strings.hasNull()) {
      int[] number = new int[1];
      insert(Vectors.single(type, null), number);
      numberOfNull = number[0];
    }
    for (int row = 0; row < strings.size(); row++) {
      numbers[row] = nulls[row] ? numberOfNull : numbers[row];
    }
  }

  private void insert(Vector strings, int[] numbers) {
    index.insert(new Vector[] {strings}, strings.size(), numbers, scratch.child(4));
  }
}
