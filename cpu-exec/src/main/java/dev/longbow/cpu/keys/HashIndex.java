package dev.longbow.cpu.keys;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * Numbers keys of flat vectors from zero up, by open addressing. Null is a key like any other.
 *
 * <p>A slot holds 32 bits of hash above the key's number plus one. A batch is hashed, matched by
 * hash alone and then checked against the stored keys, each in a pass of its own, so that its cache
 * misses overlap. The few rows that only shared a hash are then looked up one by one.
 */
final class HashIndex {

  private static final int MAX_SLOTS = 1 << 30;

  private final KeyRows stored;
  private long[] slots = new long[16];

  HashIndex(List<DataType> types) {
    stored = new KeyRows(types);
  }

  /** Takes over keys that are already numbered. */
  HashIndex(KeyRows stored, Scratch scratch) {
    this.stored = stored;
    growFor(stored.size());
    List<Vector> columns = stored.columns();
    for (int from = 0; from < stored.size(); from += Rows.PER_CHUNK) {
      int count = Math.min(Rows.PER_CHUNK, stored.size() - from);
      Vector[] keys = Vectors.slice(columns, from, count, scratch.child(1));
      int[] hashes = Hashes.of(keys, count, scratch.child(0));
      for (int i = 0; i < count; i++) {
        place(slots, slot(hashes[i], from + i));
      }
    }
  }

  int size() {
    return stored.size();
  }

  long sizeInBytes() {
    return slotBytes() + stored.sizeInBytes();
  }

  long slotBytes() {
    return 8L * slots.length;
  }

  /** One column of the keys, in the order of their numbers. */
  Vector column(int ordinal) {
    return stored.column(ordinal);
  }

  /** Makes room for so many times the keys. */
  void expect(double times) {
    growFor((long) (size() * times));
    stored.expect(times);
  }

  /** Gives each row its key's number, new keys getting the next ones. */
  void insert(Vector[] keys, int count, int[] numbers, Scratch scratch) {
    growFor(count + (long) size());
    int[] hashes = Hashes.of(keys, count, scratch.child(0));
    int[] fresh = scratch.ints(count);
    int unsettled = tryFirstSlots(hashes, count, false, numbers, fresh, scratch);
    int added = matchOrAdd(hashes, fresh, unsettled, numbers);
    stored.append(keys, fresh, added);
    if (added == count) {
      return;
    }
    // Checking every row is quickest, unless most are new and need no check.
    boolean mostlyNew = 2 * added > count;
    int[] checked = mostlyNew ? others(fresh, added, count, scratch.child(3)) : Rows.first(count);
    BitSet unequal =
        stored.unequal(keys, checked, mostlyNew ? count - added : count, numbers, scratch.child(2));
    for (int row = unequal.nextSetBit(0); row >= 0; row = unequal.nextSetBit(row + 1)) {
      numbers[row] = findOne(keys, row, hashes[row]);
      if (numbers[row] < 0) {
        numbers[row] = size();
        place(slots, slot(hashes[row], size()));
        stored.append(keys, new int[] {row}, 1);
      }
    }
  }

  /** The rows among {@code total} that are not listed. */
  private static int[] others(int[] rows, int count, int total, Scratch into) {
    int[] flags = Rows.toFlags(rows, count, total, into.ints(total));
    int found = 0;
    for (int row = 0; row < total; row++) {
      int listed = flags[row];
      flags[found] = row;
      found += 1 - listed;
    }
    return flags;
  }

  /** Gives each row its key's number, or -1. Threads with their own scratch may share the index. */
  void find(Vector[] keys, int count, int[] numbers, Scratch scratch) {
    int[] hashes = Hashes.of(keys, count, scratch.child(0));
    int[] found = scratch.ints(count);
    int unsettled = tryFirstSlots(hashes, count, true, numbers, found, scratch);
    for (int i = 0; i < unsettled; i++) {
      numbers[found[i]] = (int) slots[probe(slots, hashes[found[i]])] - 1;
    }
    int hits = Rows.whereNotNegative(numbers, count, found);
    BitSet unequal = stored.unequal(keys, found, hits, numbers, scratch.child(2));
    for (int row = unequal.nextSetBit(0); row >= 0; row = unequal.nextSetBit(row + 1)) {
      numbers[row] = findOne(keys, row, hashes[row]);
    }
  }

  /**
   * Gives each row the number in its first slot, and lists those for which that settles nothing.
   * With no branch to mispredict, many of the loads are in flight at once.
   */
  private int tryFirstSlots(
      int[] hashes,
      int count,
      boolean emptySettles,
      int[] numbers,
      int[] unsettled,
      Scratch scratch) {
    long[] table = slots;
    long[] loaded = scratch.longs(count);
    int shift = shift(table);
    for (int i = 0; i < count; i++) {
      loaded[i] = table[hashes[i] >>> shift];
    }
    int ifEmpty = emptySettles ? 0 : -1;
    int left = 0;
    for (int i = 0; i < count; i++) {
      int number = (int) loaded[i] - 1;
      int difference = (int) (loaded[i] >>> 32) ^ hashes[i];
      numbers[i] = number;
      unsettled[left] = i;
      left += (((difference | -difference) & ~number) | (number & ifEmpty)) >>> 31;
    }
    return left;
  }

  /** The place of the first slot that is empty or has the hash. */
  private static int probe(long[] table, int hash) {
    int at = hash >>> shift(table);
    while (isOther(table[at], hash)) {
      at = (at + 1) & (table.length - 1);
    }
    return at;
  }

  /** Numbers the given rows, keeping in place those that are new; returns how many are. */
  private int matchOrAdd(int[] hashes, int[] rows, int count, int[] numbers) {
    long[] table = slots;
    int known = size();
    int added = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int at = probe(table, hashes[row]);
      if (table[at] == 0) {
        table[at] = slot(hashes[row], known + added);
        rows[added++] = row;
      }
      numbers[row] = (int) table[at] - 1;
    }
    return added;
  }

  /** Whether the slot is taken by another hash, in a form that compiles to a single branch. */
  private static boolean isOther(long slot, int hash) {
    return (slot & 0xFFFFFFFFL) * ((int) (slot >>> 32) ^ hash) != 0;
  }

  private int findOne(Vector[] keys, int row, int hash) {
    for (int at = hash >>> shift(slots); slots[at] != 0; at = (at + 1) & (slots.length - 1)) {
      int number = (int) slots[at] - 1;
      if (!isOther(slots[at], hash) && stored.equal(keys, row, number)) {
        return number;
      }
    }
    return -1;
  }

  private void growFor(long keys) {
    if (keys >= MAX_SLOTS) {
      throw new IllegalStateException("A hash table holds fewer than " + MAX_SLOTS + " keys");
    }
    if (2 * keys > slots.length && slots.length < MAX_SLOTS) {
      long[] grown = new long[(int) Math.min(MAX_SLOTS, Long.highestOneBit(4 * keys - 1))];
      for (long slot : slots) {
        if (slot != 0) {
          place(grown, slot);
        }
      }
      slots = grown;
    }
  }

  private static long slot(int hash, int number) {
    return (long) hash << 32 | (number + 1L);
  }

  /** A slot's place comes from the hash's high bits, so growing keeps the slots in order. */
  private static int shift(long[] table) {
    return Integer.numberOfLeadingZeros(table.length - 1);
  }

  private static void place(long[] table, long slot) {
    int at = (int) (slot >>> 32) >>> shift(table);
    while (table[at] != 0) {
      at = (at + 1) & (table.length - 1);
    }
    table[at] = slot;
  }
}
