package dev.longbow.cpu.keys;

import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.RowWidths;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.DictionaryUse;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;

/** For any keys. A lone dictionary column is looked up once for each entry. */
final class HashLookup implements KeyLookup {
  private final HashIndex index;

  /** Gives {@code numbers} each row's key number. */
  HashLookup(List<Vector> keys, int[] numbers) {
    index = new HashIndex(keys.stream().map(Vector::dataType).toList());
    Scratch scratch = new Scratch();
    RowWidths widths = new RowWidths(keys);
    boolean reserved = false;
    for (int from = 0; from < numbers.length; ) {
      int[] slice = scratch.ints(Rows.PER_CHUNK);
      int count = Math.min(Rows.PER_CHUNK, numbers.length - from);
      count = widths.fit(Rows.range(from, count, slice), count);
      index.insert(
          Vectors.slice(keys, from, count, scratch.child(0)), count, slice, scratch.child(1));
      System.arraycopy(slice, 0, numbers, from, count);
      from += count;
      if (!reserved && from >= numbers.length / 16 && index.size() == from) {
        // No key has repeated so far, so probably none will.
        index.expect(1.01 * numbers.length / from);
        reserved = true;
      }
    }
  }

  @Override
  public int size() {
    return index.size();
  }

  @Override
  public long sizeInBytes() {
    return index.sizeInBytes();
  }

  @Override
  public Finder finder() {
    return new HashFinder();
  }

  private final class HashFinder implements Finder {
    private final Scratch scratch = new Scratch();
    private final DictionaryUse use = new DictionaryUse();
    private int[] numberOfEntry = {};
    private int[] found = {};

    @Override
    public int find(Vector[] keys, int count, int[] rows) {
      found = scratch.ints(count);
      if (keys.length == 1 && keys[0] instanceof DictionaryVector encoded && use.pays(encoded)) {
        if (use.isNew()) {
          int entries = encoded.dictionary().size();
          Vector[] values = {Vectors.with(encoded.dictionary(), entries, null)};
          numberOfEntry = scratch.child(0).ints(entries);
          index.find(values, entries, numberOfEntry, scratch.child(1));
        }
        Rows.gather(numberOfEntry, encoded.ids(), count, found);
      } else {
        Vector[] flat = new Vector[keys.length];
        Arrays.setAll(flat, i -> keys[i].flat(scratch.child(2 + i)));
        index.find(flat, count, found, scratch.child(1));
      }
      return Rows.whereNotNegative(found, count, rows);
    }

    @Override
    public int[] numbers(int[] rows, int count, int[] to) {
      return Rows.gather(found, rows, count, to);
    }
  }
}
