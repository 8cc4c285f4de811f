package dev.longbow.cpu.keys;

import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.RowWidths;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A growing column that keeps strings as value numbers for as long as they repeat. */
final class StoredColumn {
  /** Up to this many distinct strings are numbered even if none repeats. */
  private static final int FEW_STRINGS = 1 << 14;

  private static final int MAX_GROWTH_WHEN_FLAT = 4;

  private final DataType type;
  private final Scratch scratch = new Scratch();
  private @Nullable StringNumbers strings;
  private VectorBuilder builder;
  private boolean staysNumbered;

  StoredColumn(DataType type, boolean numbersStrings) {
    this.type = type;
    strings = numbersStrings && Storage.of(type) == Storage.BYTES ? new StringNumbers(type) : null;
    builder = new VectorBuilder(strings == null ? type : DataTypes.IntegerType);
  }

  long sizeInBytes() {
    return builder.sizeInBytes() + (strings == null ? 0 : strings.sizeInBytes());
  }

  void expect(double times) {
    builder.expect(times);
  }

  void append(Vector source) {
    try {
      store(source);
    } catch (ArithmeticException overflow) {
      throw new IllegalStateException(
          "A broadcast join's "
              + type.catalogString()
              + " column holds more than 2 GiB;"
              + " let Spark shuffle that side instead of broadcasting it",
          overflow);
    }
  }

  private void store(Vector source) {
    if (strings == null) {
      builder.append(source);
      return;
    }
    int count = source.size();
    int[] numbers = strings.number(source, scratch.ints(count));
    builder.append(new IntVector(DataTypes.IntegerType, count, numbers, source.nulls()));
    if (!staysNumbered && strings.size() > Math.max(FEW_STRINGS, builder.size() / 2)) {
      Vector encoded = build();
      long flatBytes = RowWidths.bytes(encoded, 0, encoded.size());
      staysNumbered = flatBytes > MAX_GROWTH_WHEN_FLAT * sizeInBytes();
      if (!staysNumbered) {
        strings = null;
        builder = new VectorBuilder(type);
        builder.append(encoded.flat(new Scratch()));
      }
    }
  }

  Vector build() {
    Vector built = builder.build();
    if (strings == null) {
      return built;
    }
    return built.size() == 0
        ? strings.values()
        : new DictionaryVector(
            built.size(), ((IntVector) built).values(), strings.values(), built.nulls());
  }
}
