package dev.longbow.cpu.keys;

import dev.longbow.core.vector.Vector;
import java.util.List;

/** A fixed set of keys, numbered from zero up. Read-only, and shared by threads. */
public interface KeyLookup {
  /** One thread's lookups. */
  interface Finder {
    /**
     * Lists, in order, the rows whose key is in the set, and returns how many there are. Rows with
     * a null key may be among them.
     */
    int find(Vector[] keys, int count, int[] rows);

    /** The key numbers of some rows that the last call found; {@code to} may be {@code rows}. */
    int[] numbers(int[] rows, int count, int[] to);
  }

  /** Indexes stored key columns, giving {@code numbers} each row's key number; any for a null. */
  static KeyLookup of(List<Vector> keys, int[] numbers) {
    KeyLookup bitmap = BitmapLookup.of(keys, numbers);
    return bitmap == null ? new HashLookup(keys, numbers) : bitmap;
  }

  int size();

  long sizeInBytes();

  Finder finder();
}
