package dev.longbow.cpu.keys;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.DoubleVector;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Vectors;

/** Values as longs whose signed order is Spark's order of the values. */
public final class OrderedWords {
  private OrderedWords() {}

  /** Equal for equal values: both zeros share a word, as do all NaNs. */
  public static long of(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  /** One if the word is at most the limit and else zero, without a branch. */
  public static int atMost(long word, long limit) {
    long difference = limit - word;
    return (int) (~(difference ^ ((limit ^ word) & (difference ^ limit))) >>> 63);
  }

  /** Whether different values of the storage always have different words. */
  public static boolean areExact(Storage storage) {
    return storage == Storage.INT || storage == Storage.LONG || storage == Storage.DOUBLE;
  }

  /** A word for each row of a flat vector, not to be written to. Null rows get any. */
  public static long[] of(Vector vector, Scratch into) {
    if (vector instanceof IntVector || vector instanceof LongVector) {
      return Vectors.longs(vector, into);
    }
    int count = vector.size();
    long[] words = into.longs(count);
    if (vector instanceof DoubleVector doubles) {
      double[] values = doubles.values();
      for (int i = 0; i < count; i++) {
        words[i] = of(values[i]);
      }
    } else if (vector instanceof Int128Vector wide) {
      long[] high = wide.high();
      long[] low = wide.low();
      for (int i = 0; i < count; i++) {
        words[i] = high[i] == low[i] >> 63 ? low[i] : Long.MAX_VALUE ^ (high[i] >> 63);
      }
    } else {
      int[] offsets = ((BytesVector) vector).offsets();
      byte[] data = ((BytesVector) vector).data();
      for (int i = 0; i < count; i++) {
        words[i] = Bytes.prefix(data, offsets[i], offsets[i + 1] - offsets[i]) ^ Long.MIN_VALUE;
      }
    }
    return words;
  }
}
