package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.CorruptFileException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.jspecify.annotations.Nullable;

/**
 * Untrusted metadata. The generated accessors stay inside the buffer, but believe every count and
 * follow any number of references to the same bytes; so all that is taken out is charged to a
 * budget in proportion to the buffer.
 */
final class Flatbuffer {
  /** Starts a message, except in files from before Arrow 0.15. */
  static final int CONTINUATION = -1;

  private final ByteBuffer bytes;
  private long budget;

  private Flatbuffer(ByteBuffer bytes) {
    this.bytes = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
    this.budget = 4L * bytes.remaining() + (1 << 20);
  }

  /** Runs a parser, and reports whatever it trips over as damage to the named part of the file. */
  static <T> T parse(
      ByteSource source, String part, ByteBuffer bytes, Function<Flatbuffer, T> parser)
      throws CorruptFileException {
    try {
      return parser.apply(new Flatbuffer(bytes));
    } catch (Refusal e) {
      throw new CorruptFileException(source.name(), part + " " + e.getMessage(), false);
    } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException e) {
      CorruptFileException damage =
          new CorruptFileException(source.name(), part + " is damaged", false);
      damage.initCause(e);
      throw damage;
    }
  }

  /** Ends a parse; the problem continues a sentence that starts with the part's name. */
  static final class Refusal extends RuntimeException {
    Refusal(String problem) {
      super(problem);
    }
  }

  static void check(boolean condition, String problem) {
    if (!condition) {
      throw new Refusal(problem);
    }
  }

  static <T> T required(@Nullable T table) {
    if (table == null) {
      throw new Refusal("lacks a required part");
    }
    return table;
  }

  ByteBuffer bytes() {
    return bytes;
  }

  /** The message in these bytes, which start with its length prefix. */
  Message message() {
    int prefix = bytes.getInt(0) == CONTINUATION ? 8 : 4;
    Message message = Message.getRootAsMessage(bytes.slice(prefix, bytes.limit() - prefix));
    // V1 is also what an omitted version reads as.
    check(
        message.version() != MetadataVersion.V2 && message.version() != MetadataVersion.V3,
        "has metadata from before Arrow 0.8; rewrite the file with a later version");
    return message;
  }

  /** Vets the length of a vector. */
  int count(int length, int bytesEach) {
    long size = (long) length * bytesEach;
    budget -= size;
    check(length >= 0 && size <= bytes.limit() && budget >= 0, "claims more than it holds");
    return length;
  }

  /** An absent string is empty. Bad UTF-8 passes: PG-Strom cuts its bounds inside characters. */
  String text(@Nullable ByteBuffer encoded) {
    if (encoded == null) {
      return "";
    }
    byte[] copy = new byte[count(encoded.remaining(), 1)];
    encoded.get(copy);
    return new String(copy, UTF_8);
  }

  Map<String, String> pairs(int length, IntFunction<KeyValue> entries) {
    Map<String, String> pairs = new LinkedHashMap<>();
    count(length, 4);
    for (int i = 0; i < length; i++) {
      KeyValue entry = entries.apply(i);
      pairs.put(text(entry.keyAsByteBuffer()), text(entry.valueAsByteBuffer()));
    }
    return pairs;
  }
}
