package dev.longbow.benchmarks;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a sorted result that is too large to compare. The sort keys are hashed in order, and
 * whole rows in any order, so two right answers agree however they order ties or cut partitions.
 */
public final class SortDigest implements Serializable {
  private static final long BASE = 0x9E3779B97F4A7C15L;

  private final boolean[] isKey;
  private long rows;
  private long keysInOrder;
  private long baseToTheRows = 1;
  private long rowsInAnyOrder;

  /** An empty digest, for a query whose ORDER BY names some of these columns. */
  SortDigest(List<String> columns, String orderBy) {
    List<String> words = List.of(orderBy.split("\\W+"));
    isKey = new boolean[columns.size()];
    for (int column = 0; column < isKey.length; column++) {
      isKey[column] = words.contains(columns.get(column));
    }
  }

  /** Adds the next row, whose values are integers or strings. */
  void add(IntFunction<@Nullable Object> values) {
    long key = 0;
    long row = 0;
    for (int column = 0; column < isKey.length; column++) {
      int value = Objects.hashCode(values.apply(column));
      row = row * BASE + Murmur3_x86_32.hashInt(value, (int) row);
      if (isKey[column]) {
        key = key * BASE + Murmur3_x86_32.hashInt(value, column);
      }
    }
    rows++;
    keysInOrder = keysInOrder * BASE + (key ^ (key >>> 32));
    baseToTheRows *= BASE;
    rowsInAnyOrder += row;
  }

  /** Adds the rows of a digest that follow this one's. */
  void append(SortDigest next) {
    rows += next.rows;
    keysInOrder = keysInOrder * next.baseToTheRows + next.keysInOrder;
    baseToTheRows *= next.baseToTheRows;
    rowsInAnyOrder += next.rowsInAnyOrder;
  }

  Row toRow() {
    return RowFactory.create(rows, keysInOrder, rowsInAnyOrder);
  }
}
