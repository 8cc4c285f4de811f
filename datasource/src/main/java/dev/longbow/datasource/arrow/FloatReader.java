package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.io.IOException;
import org.apache.arrow.memory.util.Float16;
import org.jspecify.annotations.Nullable;

/** Floats of two, four and eight bytes. */
final class FloatReader extends ColumnReader {
  FloatReader(Spec spec) {
    super(spec);
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    if (field.width() == 8) {
      return new DoubleVector(type, count, buffer(1).doubles(rows, into), nulls);
    }
    int[] bits = IntegerReader.ints(buffer(1), field, rows, temporary, temporary);
    double[] values = into.doubles(count);
    if (field.width() == 4) {
      for (int i = 0; i < count; i++) {
        values[i] = Float.intBitsToFloat(bits[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = Float16.toFloat((short) bits[i]);
      }
    }
    return new DoubleVector(type, count, values, nulls);
  }
}
