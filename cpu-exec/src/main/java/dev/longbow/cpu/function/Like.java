package dev.longbow.cpu.function;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Needle;
import dev.longbow.cpu.view.Vectors;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Matches strings against a pattern of text, {@code %} and {@code _}. */
final class Like implements Kernel {
  private final byte[] pattern;

  /**
   * The text between the {@code %} signs; absent if the pattern has a {@code _} or no {@code %}.
   */
  private final Needle @Nullable [] parts;

  /** The longest part that can be anywhere; most strings are ruled out by one search for it. */
  private final @Nullable Needle longest;

  /** Whether the answer can depend on how Spark decodes a string that is not valid UTF-8. */
  private final boolean needsValidText;

  private Like(UTF8String text) {
    pattern = text.getBytes();
    String decoded = text.toString();
    needsValidText = decoded.contains("_") || decoded.length() != pattern.length;
    parts =
        decoded.contains("_") || !decoded.contains("%")
            ? null
            : Arrays.stream(decoded.split("%", -1))
                .map(part -> new Needle(part.getBytes(StandardCharsets.UTF_8)))
                .toArray(Needle[]::new);
    longest =
        parts == null
            ? null
            : Arrays.stream(parts, 1, parts.length - 1)
                .max(Comparator.comparingInt(Needle::length))
                .orElse(null);
  }

  static @Nullable Kernel of(Expr pattern) {
    return pattern instanceof Expr.Literal literal
            && literal.value() instanceof UTF8String text
            && text.isValid()
        ? new Like(text)
        : null;
  }

  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    int[] offsets = ((BytesVector) arguments[0]).offsets();
    byte[] data = ((BytesVector) arguments[0]).data();
    int[] results = into.ints(count);
    boolean trusted = !needsValidText || Bytes.isAscii(data, offsets[0], offsets[count]);
    if (longest == null) {
      Arrays.fill(results, 0, count, 1);
    } else {
      longest.flagHolding((BytesVector) arguments[0], results);
    }
    for (int i = 0; i < count; i++) {
      int start = offsets[i];
      int end = offsets[i + 1];
      if (!trusted && !UTF8String.fromBytes(data, start, end - start).isValid()) {
        odd.add(i);
      } else if (results[i] != 0) {
        boolean matched =
            parts == null ? matches(data, start, end) : holdsInOrder(parts, data, start, end);
        results[i] = matched ? 1 : 0;
      }
    }
    return Vectors.ofFlags(results, count);
  }

  private static boolean holdsInOrder(Needle[] parts, byte[] data, int start, int end) {
    Needle last = parts[parts.length - 1];
    int at = start + parts[0].length();
    int limit = end - last.length();
    if (at > limit || !parts[0].isAt(data, start) || !last.isAt(data, limit)) {
      return false;
    }
    for (int i = 1; i < parts.length - 1; i++) {
      at = parts[i].find(data, at, limit);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    return true;
  }

  /** On a mismatch, the last {@code %} takes one more character and matching goes on after it. */
  private boolean matches(byte[] data, int start, int end) {
    int at = start;
    int next = 0;
    int afterPercent = -1;
    int retry = start;
    while (at < end) {
      boolean more = next < pattern.length;
      if (more && pattern[next] == '%') {
        afterPercent = ++next;
        retry = at;
      } else if (more && (pattern[next] == '_' || pattern[next] == data[at])) {
        at += pattern[next++] == '_' ? UTF8String.numBytesForFirstByte(data[at]) : 1;
      } else if (afterPercent < 0) {
        return false;
      } else {
        retry += UTF8String.numBytesForFirstByte(data[retry]);
        at = retry;
        next = afterPercent;
      }
    }
    while (next < pattern.length && pattern[next] == '%') {
      next++;
    }
    return next == pattern.length;
  }
}
