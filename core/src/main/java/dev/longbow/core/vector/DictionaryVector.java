package dev.longbow.core.vector;

import org.jspecify.annotations.Nullable;

/**
 * Value numbers into a dictionary of a flat type.
 *
 * <p>The dictionary is never empty and never changes, so it may be kept, and what was worked out
 * for it may be cached under its identity. Nulls are this vector's own: the dictionary's are not
 * looked at. Entries may repeat and may be unused.
 */
public final class DictionaryVector extends Vector {
  private final int[] ids;
  private final Vector dictionary;

  public DictionaryVector(int size, int[] ids, Vector dictionary, boolean @Nullable [] nulls) {
    super(dictionary.dataType(), size, nulls);
    this.ids = ids;
    this.dictionary = dictionary;
  }

  public int[] ids() {
    return ids;
  }

  public Vector dictionary() {
    return dictionary;
  }

  @Override
  public DictionaryVector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    return new DictionaryVector(
        count, IntVector.gather(ids, rows, count, into.ints(count)), dictionary, taken);
  }

  @Override
  public Vector flat(Scratch into) {
    return dictionary.take(ids, size(), nulls(), into);
  }

  @Override
  Object nonNullValue(int row) {
    return dictionary.nonNullValue(ids[row]);
  }

  @Override
  public int getInt(int row) {
    return dictionary.getInt(ids[row]);
  }

  @Override
  public long getLong(int row) {
    return dictionary.getLong(ids[row]);
  }

  @Override
  public double getDouble(int row) {
    return dictionary.getDouble(ids[row]);
  }
}
