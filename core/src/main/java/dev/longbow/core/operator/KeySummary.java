package dev.longbow.core.operator;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The values of a build side's key, in a form that a scan can skip by. */
public final class KeySummary {
  private static final int MAX_LISTED = 1024;

  private final DataType type;
  private final VectorBuilder listed;
  private final Scratch scratch = new Scratch();
  private long rows;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  KeySummary(DataType type) {
    this.type = type;
    listed = new VectorBuilder(type);
  }

  void add(Vector keys) {
    rows += keys.size();
    if (rows <= MAX_LISTED) {
      listed.append(keys);
    }
    Vector flat = isIntegral() ? keys.flat(scratch) : keys;
    for (int row = 0; isIntegral(flat) && row < flat.size(); row++) {
      if (!flat.isNullAt(row)) {
        long value = flat instanceof IntVector ? flat.getInt(row) : flat.getLong(row);
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
  }

  /** A condition that holds wherever the column equals one of the keys; null if none is known. */
  public @Nullable Expr asFilter(int ordinal) {
    Expr column = new Expr.Column(ordinal, type);
    if (rows <= MAX_LISTED) {
      Vector values = listed.build();
      return new Expr.In(
          column,
          IntStream.range(0, values.size())
              .mapToObj(values::value)
              .filter(Objects::nonNull)
              .toList());
    }
    if (min > max) {
      return null;
    }
    return new Expr.And(
        new Expr.Compare(Expr.Comparison.GREATER_OR_EQUAL, column, literal(min)),
        new Expr.Compare(Expr.Comparison.LESS_OR_EQUAL, column, literal(max)));
  }

  private boolean isIntegral() {
    return Storage.of(type) == Storage.INT || Storage.of(type) == Storage.LONG;
  }

  private static boolean isIntegral(Vector vector) {
    return vector instanceof IntVector || vector instanceof LongVector;
  }

  private Expr literal(long stored) {
    Vector one =
        Storage.of(type) == Storage.INT
            ? new IntVector(type, 1, new int[] {(int) stored}, null)
            : new LongVector(type, 1, new long[] {stored}, null);
    return new Expr.Literal(one.value(0), type);
  }
}
