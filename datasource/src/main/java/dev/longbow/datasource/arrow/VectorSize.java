package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;

/** How much room values take. */
final class VectorSize {
  private VectorSize() {}

  /** No less than the bytes that a run of rows takes once decoded or written. */
  static long of(Vector vector, int start, int count) {
    if (vector instanceof BytesVector strings) {
      return 5L * count + strings.offsets()[start + count] - strings.offsets()[start];
    }
    long total = 5L * count;
    if (vector instanceof DictionaryVector encoded
        && encoded.dictionary() instanceof BytesVector strings) {
      int[] ids = encoded.ids();
      int[] offsets = strings.offsets();
      for (int row = start; row < start + count; row++) {
        total += offsets[ids[row] + 1] - offsets[ids[row]];
      }
    } else if (vector instanceof ListVector list) {
      int first = list.offsets()[start];
      total += of(list.elements(), first, list.offsets()[start + count] - first);
    } else if (vector instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        total += of(field, start, count);
      }
    } else {
      total = (long) count * (Math.max(4, ArrowTypes.width(vector.dataType())) + 1);
    }
    return total;
  }
}
