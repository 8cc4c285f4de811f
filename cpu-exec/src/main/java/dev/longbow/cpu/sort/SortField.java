package dev.longbow.cpu.sort;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.Bounds;
import dev.longbow.cpu.keys.OrderedWords;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** One part of a sort key in a form that can be packed into words. */
sealed interface SortField {
  /** Which of the sort keys it is part of. */
  int key();

  /** Strings that have no value numbers, sorted a few bytes at a time. */
  record Text(int key, BytesVector strings, boolean ascending) implements SortField {}

  /** Unsigned codes of {@code bounds.bits()} bits in the wanted order; zero for a null. */
  record Code(int key, Vector values, @Nullable Ranks ranks, Bounds bounds, boolean ascending)
      implements SortField {
    Code(int key, Vector values, boolean ascending) {
      this(key, values, null, Bounds.of(values), ascending);
    }

    long[] read(int[] rows, int count, Scratch into) {
      Vector taken = values.take(rows, count, into.child(0));
      if (ranks != null) {
        int[] ids = ((IntVector) taken).values();
        Rows.gather(ranks.ofEntry(), ids, count, ids);
      }
      long[] words = OrderedWords.of(taken, into.child(1));
      long[] codes = into.longs(count);
      long origin = ascending ? bounds.min() : ~bounds.max();
      long flip = ascending ? 0 : -1;
      for (int i = 0; i < count; i++) {
        codes[i] = (words[i] ^ flip) - origin;
      }
      boolean[] nulls = taken.nulls();
      for (int i = 0; nulls != null && i < count; i++) {
        codes[i] = nulls[i] ? 0 : codes[i];
      }
      return codes;
    }

    /** Turns codes back into integers or dictionary entries, none of them null. */
    Vector decode(Vector column, long[] codes, int count, Scratch into) {
      long origin = ascending ? bounds.min() : ~bounds.max();
      long flip = ascending ? 0 : -1;
      for (int i = 0; i < count; i++) {
        codes[i] = (codes[i] + origin) ^ flip;
      }
      Vector decoded = Vectors.ofLongs(values.dataType(), count, codes, null, into);
      if (ranks == null) {
        return decoded;
      }
      int[] ids = ((IntVector) decoded).values();
      Rows.gather(ranks.entries(), ids, count, ids);
      return new DictionaryVector(count, ids, ((DictionaryVector) column).dictionary(), null);
    }
  }

  /** The fields of an ordering, most significant first, without those that never vary. */
  static List<SortField> of(List<Vector> columns, List<SortKey> order) {
    List<SortField> fields = new ArrayList<>();
    for (int key = 0; key < order.size(); key++) {
      Vector column = columns.get(order.get(key).column());
      if (column.hasNull()) {
        int[] flags = new int[column.size()];
        Arrays.setAll(flags, row -> column.isNullAt(row) ? 1 : 0);
        fields.add(
            new Code(key, Vectors.ofFlags(flags, flags.length), !order.get(key).nullsFirst()));
      }
      fields.addAll(ofValues(key, column, order.get(key).ascending()));
    }
    fields.removeIf(field -> field instanceof Code code && code.bounds().bits() == 0);
    return fields;
  }

  private static List<SortField> ofValues(int key, Vector column, boolean ascending) {
    int count = column.size();
    boolean[] nulls = column.nulls();
    if (column instanceof BytesVector strings) {
      return List.of(new Text(key, strings, ascending));
    } else if (column instanceof DictionaryVector encoded) {
      Ranks ranks = Ranks.of(encoded.dictionary());
      Vector ids = new IntVector(DataTypes.IntegerType, count, encoded.ids(), nulls);
      return List.of(
          new Code(key, ids, ranks, new Bounds(0, encoded.dictionary().size() - 1), ascending));
    } else if (column instanceof Int128Vector wide) {
      long[] high = wide.high();
      long[] low = wide.low();
      if (Int128.allFitLongs(wide)) {
        return ofValues(key, new LongVector(DataTypes.LongType, count, low, nulls), ascending);
      }
      long[] signed = new long[count];
      Arrays.setAll(signed, row -> low[row] ^ Long.MIN_VALUE);
      return List.of(
          new Code(key, new LongVector(DataTypes.LongType, count, high, nulls), ascending),
          new Code(key, new LongVector(DataTypes.LongType, count, signed, nulls), ascending));
    }
    return List.of(new Code(key, column, ascending));
  }

  /** A dictionary's entries in order, and each one's place there. A row store's never repeat. */
  record Ranks(int[] entries, int[] ofEntry) {
    static Ranks of(Vector dictionary) {
      int count = dictionary.size();
      int[] entries =
          new SortedRows(List.of(dictionary), List.of(new SortKey(0, true, true)), count)
              .rows(0, count, new int[count]);
      int[] ofEntry = new int[count];
      for (int rank = 0; rank < count; rank++) {
        ofEntry[entries[rank]] = rank;
      }
      return new Ranks(entries, ofEntry);
    }
  }
}
