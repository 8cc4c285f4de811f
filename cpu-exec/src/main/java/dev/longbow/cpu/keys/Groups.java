package dev.longbow.cpu.keys;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of rows with equal keys from zero up. Strings that repeat become value numbers
 * first; the keys then index an array while their ranges are small, and a hash table while they are
 * not.
 */
public final class Groups {
  /** More strings than this no longer fit the processor's cache. */
  private static final int MANY_STRINGS = 1 << 15;

  /** With its share of the table that numbers it. Longer ones are worth storing only once. */
  private static final int SHORT_STRING_BYTES = 160;

  private final List<Integer> ordinals;
  private final @Nullable StringNumbers[] strings;
  private final Scratch scratch = new Scratch();
  private final Scratch keyScratch = new Scratch();
  private KeyRows stored;
  private boolean packable;
  private @Nullable DirectIndex direct;
  private @Nullable HashIndex hashed;
  private long rows;
  private long nextAttempt;

  public Groups(List<DataType> types, List<Integer> ordinals) {
    this.ordinals = ordinals;
    this.strings = new StringNumbers[ordinals.size()];
    List<DataType> storedTypes = new ArrayList<>();
    for (int i = 0; i < strings.length; i++) {
      DataType type = types.get(ordinals.get(i));
      strings[i] = Storage.of(type) == Storage.BYTES ? new StringNumbers(type) : null;
      storedTypes.add(strings[i] == null ? type : DataTypes.IntegerType);
    }
    stored = new KeyRows(storedTypes);
    packable =
        storedTypes.stream()
            .map(Storage::of)
            .allMatch(storage -> storage == Storage.INT || storage == Storage.LONG);
  }

  /** How many groups there are; one if there are no keys. */
  public int size() {
    StringNumbers lone = loneString();
    if (lone != null) {
      return lone.size();
    }
    return strings.length == 0 ? 1 : stored.size();
  }

  public long sizeInBytes() {
    long total = stored.sizeInBytes();
    total += direct == null ? 0 : direct.sizeInBytes();
    total += hashed == null ? 0 : hashed.slotBytes();
    for (StringNumbers numbers : strings) {
      total += numbers == null ? 0 : numbers.sizeInBytes();
    }
    return total;
  }

  /** Makes room for so many times the groups. */
  public void expect(double times) {
    if (hashed == null) {
      stored.expect(times);
    } else {
      hashed.expect(times);
    }
    for (StringNumbers numbers : strings) {
      if (numbers != null && numbers.size() > size() / 2) {
        numbers.expect(times);
      }
    }
  }

  /** Each row's group, not to be written to and valid until the next call. */
  public int[] number(Batch batch) {
    int count = batch.rows();
    if (strings.length == 0) {
      return Rows.zeros(count);
    }
    int[] groups = keyScratch.ints(count);
    StringNumbers lone = loneString();
    if (lone != null) {
      return lone.number(batch.column(ordinals.get(0)), groups);
    }
    Vector[] keys = new Vector[strings.length];
    for (int i = 0; i < keys.length; i++) {
      Vector column = batch.column(ordinals.get(i));
      Scratch into = keyScratch.child(i);
      if (column instanceof BytesVector && hardlyRepeats(strings[i])) {
        stopNumbering(i);
      }
      StringNumbers numbers = strings[i];
      keys[i] =
          numbers == null
              ? column.flat(into)
              : new IntVector(
                  DataTypes.IntegerType, count, numbers.number(column, into.ints(count)), null);
    }
    insert(keys, count, groups);
    return groups;
  }

  private boolean hardlyRepeats(@Nullable StringNumbers numbers) {
    return numbers != null
        && numbers.size() > Math.max(MANY_STRINGS, stored.size() / 2)
        && numbers.sizeInBytes() < (long) SHORT_STRING_BYTES * numbers.size();
  }

  /** Stores a key's strings themselves, which saves each row a look-up in a second large table. */
  private void stopNumbering(int key) {
    Vector[] columns = stored.columns().toArray(Vector[]::new);
    columns[key] = keys().get(key);
    int size = stored.size();
    strings[key] = null;
    stored = new KeyRows(Stream.of(columns).map(Vector::dataType).toList());
    stored.append(columns, Rows.first(size), size);
    packable = false;
    direct = null;
    hashed = null;
  }

  private void insert(Vector[] keys, int count, int[] groups) {
    rows += count;
    if (direct != null && direct.insert(keys, count, groups, scratch)) {
      return;
    }
    if (direct != null || (packable && rows >= nextAttempt)) {
      nextAttempt = 2 * rows;
      direct = DirectIndex.covering(stored, keys, direct, rows, scratch);
      if (direct != null) {
        hashed = null;
        direct.insert(keys, count, groups, scratch);
        return;
      }
    }
    if (hashed == null) {
      hashed = new HashIndex(stored, scratch);
    }
    hashed.insert(keys, count, groups, scratch);
  }

  /** The key columns, with one row for each group. */
  public List<Vector> keys() {
    StringNumbers lone = loneString();
    if (lone != null) {
      return List.of(lone.values());
    }
    List<Vector> keys = new ArrayList<>(stored.columns());
    for (int i = 0; i < strings.length; i++) {
      StringNumbers numbers = strings[i];
      if (numbers != null) {
        int[] ids = ((IntVector) keys.get(i)).values();
        Vector values = numbers.values();
        boolean[] nulls = Vectors.gather(values.nulls(), ids, size(), new Scratch());
        keys.set(i, new DictionaryVector(size(), ids, values, nulls));
      }
    }
    return keys;
  }

  /** A single string key, whose value numbers are the groups. */
  private @Nullable StringNumbers loneString() {
    return strings.length == 1 ? strings[0] : null;
  }
}
