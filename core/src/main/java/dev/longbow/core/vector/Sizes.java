package dev.longbow.core.vector;

/** How much data vectors hold. */
public final class Sizes {
  private Sizes() {}

  /** About the bytes of these rows in Spark's row format, which is no less than they take here. */
  public static long asRows(Batch batch) {
    long bytes = 8L * batch.rows() * ((batch.columnCount() + 63) / 64);
    for (int i = 0; i < batch.columnCount(); i++) {
      bytes += asFields(batch.column(i), 0, batch.rows());
    }
    return bytes;
  }

  private static long asFields(Vector vector, int from, int to) {
    long bytes = 8L * (to - from);
    if (vector instanceof BytesVector text) {
      // Values are padded to whole words.
      bytes += text.offsets()[to] - text.offsets()[from] + 4L * (to - from);
    } else if (vector instanceof DictionaryVector encoded) {
      Vector entries = encoded.dictionary();
      bytes = asFields(entries, 0, entries.size()) / entries.size() * (to - from);
    } else if (vector instanceof Int128Vector) {
      bytes *= 3;
    } else if (vector instanceof ListVector list) {
      bytes = 3 * bytes + asFields(list.elements(), list.offsets()[from], list.offsets()[to]);
    } else if (vector instanceof StructVector struct) {
      bytes *= 2;
      for (Vector field : struct.fields()) {
        bytes += asFields(field, from, to);
      }
    }
    return bytes;
  }
}
