package dev.longbow.datasource.schema;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;

/** Changes a vector of a file's types into one of the table's, which has the same shape. */
public final class Conversion {
  private Conversion() {}

  /** The result may share the source's arrays, and otherwise lives in {@code into}. */
  public static Vector apply(Vector source, DataType to, Scratch into) {
    if (source.dataType().equals(to)) {
      return source;
    }
    int size = source.size();
    if (source.dataType() instanceof NullType) {
      return new Constant(to, null).repeat(size);
    }
    List<DataType> children = Storage.childTypes(to);
    if (source instanceof ListVector list) {
      Vector elements = apply(list.elements(), children.get(0), into);
      return new ListVector(to, size, list.offsets(), elements, list.nulls());
    }
    if (source instanceof StructVector struct) {
      List<Vector> fields = new ArrayList<>();
      for (int field = 0; field < children.size(); field++) {
        fields.add(apply(struct.getChild(field), children.get(field), into.child(field)));
      }
      return new StructVector(to, size, fields, struct.nulls());
    }
    return widen(source.flat(into.child(0)), to, into);
  }

  private static Vector widen(Vector flat, DataType to, Scratch into) {
    int size = flat.size();
    if (flat instanceof BytesVector bytes) {
      return new BytesVector(to, size, bytes.offsets(), bytes.data(), flat.nulls());
    }
    if (flat instanceof DoubleVector doubles) {
      return new DoubleVector(to, size, doubles.values(), flat.nulls());
    }
    if (flat instanceof IntVector ints && Storage.of(to) == Storage.INT) {
      return new IntVector(to, size, ints.values(), flat.nulls());
    }
    if (flat instanceof IntVector ints && to instanceof LongType) {
      int[] narrow = ints.values();
      long[] wide = into.longs(size);
      for (int row = 0; row < size; row++) {
        wide[row] = narrow[row];
      }
      return new LongVector(to, size, wide, flat.nulls());
    }
    VectorBuilder builder = new VectorBuilder(to);
    builder.reserve(size);
    for (int row = 0; row < size; row++) {
      Object value = flat.value(row);
      builder.appendValue(value == null ? null : Widening.value(value, to));
    }
    return builder.build();
  }
}
