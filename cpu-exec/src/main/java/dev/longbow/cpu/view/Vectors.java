package dev.longbow.cpu.view;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Small operations on whole vectors. */
public final class Vectors {
  private Vectors() {}

  /** The same arrays under another size and other nulls. */
  public static Vector with(Vector vector, int size, boolean @Nullable [] nulls) {
    DataType type = vector.dataType();
    if (vector instanceof IntVector ints) {
      return new IntVector(type, size, ints.values(), nulls);
    } else if (vector instanceof LongVector longs) {
      return new LongVector(type, size, longs.values(), nulls);
    } else if (vector instanceof DoubleVector doubles) {
      return new DoubleVector(type, size, doubles.values(), nulls);
    } else if (vector instanceof Int128Vector wide) {
      return new Int128Vector(type, size, wide.high(), wide.low(), nulls);
    } else if (vector instanceof BytesVector bytes) {
      return new BytesVector(type, size, bytes.offsets(), bytes.data(), nulls);
    } else if (vector instanceof DictionaryVector encoded) {
      return new DictionaryVector(size, encoded.ids(), encoded.dictionary(), nulls);
    } else if (vector instanceof ListVector list) {
      return new ListVector(type, size, list.offsets(), list.elements(), nulls);
    }
    return new StructVector(type, size, ((StructVector) vector).fields(), nulls);
  }

  /** A vector of one Catalyst value. */
  public static Vector single(DataType type, @Nullable Object value) {
    VectorBuilder builder = new VectorBuilder(type);
    builder.appendValue(value);
    return builder.build();
  }

  /** A copy of {@code count} rows from {@code from} on. */
  public static Vector slice(Vector vector, int from, int count, Scratch into) {
    return vector.take(Rows.range(from, count, into.ints(count)), count, into.child(0));
  }

  /** Flat copies of the same rows of several vectors. */
  public static Vector[] slice(List<Vector> vectors, int from, int count, Scratch into) {
    Vector[] slices = new Vector[vectors.size()];
    for (int i = 0; i < slices.length; i++) {
      slices[i] = slice(vectors.get(i), from, count, into.child(2 * i)).flat(into.child(2 * i + 1));
    }
    return slices;
  }

  /** The rows that are null in any of the vectors; absent if there is certainly none. */
  public static boolean @Nullable [] anyNull(Vector[] vectors, int count, Scratch into) {
    boolean[] any = null;
    for (Vector vector : vectors) {
      any = either(any, vector.nulls(), count, into);
    }
    return any;
  }

  /** The rows flagged on either side, where an absent side flags none. */
  public static boolean @Nullable [] either(
      boolean @Nullable [] left, boolean @Nullable [] right, int count, Scratch into) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    boolean[] flags = into.nulls(count);
    for (int i = 0; i < count; i++) {
      flags[i] = Boolean.logicalOr(left[i], right[i]);
    }
    return flags;
  }

  /** The flags of the given rows. */
  public static boolean @Nullable [] gather(
      boolean @Nullable [] flags, int[] rows, int count, Scratch into) {
    if (flags == null) {
      return null;
    }
    boolean[] taken = into.nulls(count);
    for (int i = 0; i < count; i++) {
      taken[i] = flags[rows[i]];
    }
    return taken;
  }

  /** The values of a flat vector of ints or longs, or the low words of one of 128 bits. */
  public static long[] longs(Vector vector, Scratch into) {
    if (vector instanceof LongVector longs) {
      return longs.values();
    } else if (vector instanceof Int128Vector wide) {
      return wide.low();
    }
    int count = vector.size();
    int[] values = ((IntVector) vector).values();
    long[] widened = into.longs(count);
    for (int i = 0; i < count; i++) {
      widened[i] = values[i];
    }
    return widened;
  }

  /** A vector of ints or longs, as the type has it, from values that it can hold. */
  public static Vector ofLongs(
      DataType type, int count, long[] values, boolean @Nullable [] nulls, Scratch into) {
    if (Storage.of(type) == Storage.LONG) {
      return new LongVector(type, count, values, nulls);
    }
    int[] narrowed = into.ints(count);
    for (int i = 0; i < count; i++) {
      narrowed[i] = (int) values[i];
    }
    return new IntVector(type, count, narrowed, nulls);
  }

  /** A boolean column with no nulls. */
  public static Vector ofFlags(int[] flags, int count) {
    return new IntVector(DataTypes.BooleanType, count, flags, null);
  }
}
