package dev.longbow.cpu.function;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Needle;
import dev.longbow.cpu.view.Vectors;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searches ASCII strings with Java's own matcher, without making a string of each. */
final class Regex implements Kernel {
  private final AsciiText text = new AsciiText();
  private final Matcher matcher;

  /** One search of a whole batch for this spares most strings the matcher. */
  private final Needle required;

  Regex(String pattern) {
    matcher = Pattern.compile(pattern).matcher(text);
    required = new Needle(RequiredText.of(pattern).getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    int[] offsets = ((BytesVector) arguments[0]).offsets();
    int[] results = into.ints(count);
    text.data = ((BytesVector) arguments[0]).data();
    required.flagHolding((BytesVector) arguments[0], results);
    for (int i = 0; i < count; i++) {
      if (results[i] == 0) {
        continue;
      }
      text.start = offsets[i];
      text.length = offsets[i + 1] - offsets[i];
      results[i] = 0;
      if (!Bytes.isAscii(text.data, text.start, offsets[i + 1])) {
        odd.add(i);
      } else if (!arguments[0].isNullAt(i) && matcher.reset().find()) {
        results[i] = 1;
      }
    }
    return Vectors.ofFlags(results, count);
  }

  private static final class AsciiText implements CharSequence {
    private byte[] data = {};
    private int start;
    private int length;

    @Override
    public int length() {
      return length;
    }

    @Override
    public char charAt(int index) {
      return (char) (data[start + index] & 0xFF);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return toString().substring(from, to);
    }

    @Override
    public String toString() {
      return new String(data, start, length, StandardCharsets.US_ASCII);
    }
  }
}
