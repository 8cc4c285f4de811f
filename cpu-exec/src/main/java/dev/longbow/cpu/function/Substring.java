package dev.longbow.cpu.function;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Bytes;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Part of a string, by characters. A negative position counts from the end. */
record Substring(DataType type) implements Kernel {
  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    int[] offsets = ((BytesVector) arguments[0]).offsets();
    byte[] data = ((BytesVector) arguments[0]).data();
    int[] positions = ((IntVector) arguments[1]).values();
    int[] lengths = ((IntVector) arguments[2]).values();
    int[] starts = into.ints(count + 1);
    byte[] results = into.bytes(offsets[count] - offsets[0]);
    boolean allAscii = Bytes.isAscii(data, offsets[0], offsets[count]);
    int filled = 0;
    for (int i = 0; i < count; i++) {
      int start = offsets[i];
      int end = offsets[i + 1];
      boolean ascii = allAscii || Bytes.isAscii(data, start, end);
      int characters = ascii ? end - start : countCharacters(data, start, end);
      starts[i] = filled;
      if (characters < 0) {
        odd.add(i);
        continue;
      }
      long first =
          positions[i] < 0 ? characters + (long) positions[i] : Math.max(0, positions[i] - 1);
      int skipped = (int) Math.min(characters, Math.max(0, first));
      int taken = (int) Math.max(0, Math.min(characters, first + lengths[i]) - skipped);
      int from = ascii ? start + skipped : skip(data, start, skipped);
      int length = ascii ? taken : skip(data, from, taken) - from;
      BytesVector.copyValue(data, from, results, filled, length);
      filled += length;
    }
    starts[count] = filled;
    return new BytesVector(type, count, starts, results, null);
  }

  /** As Spark counts them; -1 if the last one is cut short. */
  private static int countCharacters(byte[] data, int start, int end) {
    int characters = 0;
    int at = start;
    for (; at < end; characters++) {
      at += UTF8String.numBytesForFirstByte(data[at]);
    }
    return at == end ? characters : -1;
  }

  private static int skip(byte[] data, int start, int characters) {
    int at = start;
    for (int i = 0; i < characters; i++) {
      at += UTF8String.numBytesForFirstByte(data[at]);
    }
    return at;
  }
}
