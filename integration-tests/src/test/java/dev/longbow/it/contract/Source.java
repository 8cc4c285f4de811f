package dev.longbow.it.contract;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Rows as the most awkward batches that the contract allows: of any length, flat or encoded, with
 * values under their nulls, and overwritten as soon as the stream moves on.
 */
final class Source implements BatchStream {
  private final Rows table;
  private final Random random;
  private final List<Vector> lent = new ArrayList<>();
  private final Map<Integer, Vector> dictionaries = new HashMap<>();
  private int position;
  private boolean closed;

  Source(Rows table, Random random) {
    this.table = table;
    this.random = random;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public @Nullable Batch next() {
    lent.forEach(Source::overwrite);
    lent.clear();
    if (position == table.size()) {
      return null;
    }
    int wanted =
        random.nextInt(3) == 0
            ? Rows.LENGTHS.get(random.nextInt(Rows.LENGTHS.size()))
            : 1 + random.nextInt(table.size());
    int count = Math.min(wanted, table.size() - position);
    for (int column = 0; column < table.types().size(); column++) {
      lent.add(vector(column, count));
    }
    position += count;
    return new CheckedBatch(count, List.copyOf(lent));
  }

  private Vector vector(int column, int count) {
    DataType type = table.types().get(column);
    boolean[] nulls = new boolean[count + 3];
    boolean anyNull = random.nextInt(4) == 0;
    for (int row = 0; row < count; row++) {
      nulls[row] = table.rows().get(position + row)[column] == null;
      anyNull |= nulls[row];
    }
    if (Storage.isKey(type) && random.nextInt(3) == 0) {
      // Entry 0 is unused, and a value has as many entries as rows.
      int[] ids =
          IntStream.range(0, count + 3)
              .map(row -> Math.min(position + row + 1, table.size()))
              .toArray();
      if (!dictionaries.containsKey(column) || random.nextBoolean()) {
        dictionaries.put(column, filled(column, 0, table.size()));
      }
      return new DictionaryVector(count, ids, dictionaries.get(column), anyNull ? nulls : null);
    }
    Vector filled = filled(column, position, count);
    if (filled instanceof BytesVector bytes) {
      return new BytesVector(
          type,
          count,
          Arrays.copyOfRange(bytes.offsets(), 1, count + 2),
          bytes.data(),
          anyNull ? nulls : null);
    }
    return filled.take(
        IntStream.rangeClosed(1, count).toArray(), count, anyNull ? nulls : null, new Scratch());
  }

  /** A random value and then the rows, with random values in place of nulls. */
  private Vector filled(int column, int start, int count) {
    DataType type = table.types().get(column);
    VectorBuilder builder = new VectorBuilder(type);
    builder.appendValue(Values.random(type, random));
    for (Object[] row : table.rows().subList(start, start + count)) {
      builder.appendValue(row[column] == null ? Values.random(type, random) : row[column]);
    }
    return builder.build();
  }

  private static void overwrite(Vector vector) {
    if (vector.nulls() != null) {
      Arrays.fill(vector.nulls(), true);
    }
    if (vector instanceof IntVector ints) {
      Arrays.fill(ints.values(), 77);
    } else if (vector instanceof LongVector longs) {
      Arrays.fill(longs.values(), 77);
    } else if (vector instanceof DoubleVector doubles) {
      Arrays.fill(doubles.values(), 77);
    } else if (vector instanceof Int128Vector wide) {
      Arrays.fill(wide.low(), 77);
      Arrays.fill(wide.high(), 77);
    } else if (vector instanceof BytesVector bytes) {
      Arrays.fill(bytes.data(), (byte) '#');
      Arrays.fill(bytes.offsets(), 0);
    } else if (vector instanceof DictionaryVector encoded) {
      Arrays.fill(encoded.ids(), 0);
    } else if (vector instanceof ListVector list) {
      overwrite(list.elements());
    } else {
      for (int field = 0; field < Storage.childTypes(vector.dataType()).size(); field++) {
        overwrite((Vector) vector.getChild(field));
      }
    }
  }

  private record CheckedBatch(int rows, List<Vector> columns) implements Batch {
    @Override
    public int columnCount() {
      return columns.size();
    }

    @Override
    public Vector column(int ordinal) {
      return columns.get(ordinal);
    }

    @Override
    public Vector column(int ordinal, int[] wanted, int count, Scratch into) {
      for (int i = 0; i < count; i++) {
        assertTrue(
            wanted[i] < rows && (i == 0 || wanted[i - 1] <= wanted[i]),
            "the rows asked of a batch never decrease");
      }
      return Batch.super.column(ordinal, wanted, count, into);
    }
  }
}
