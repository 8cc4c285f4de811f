package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The footer of an Arrow file, and whether our seal precedes it. The seal is a checksum of the
 * footer that lies outside every Arrow structure, so no tool carries it into a copy.
 */
record FileTail(ByteBuffer footer, long footerOffset, boolean sealed) {
  private static final String SEAL = "LONGBOW1";
  private static final int SEAL_BYTES = 16;
  private static final int TRAILER_BYTES = 4 + ArrowFormat.MAGIC.length();

  /** Null if the file does not end as an Arrow file does. */
  static @Nullable FileTail read(ByteSource source) throws IOException {
    long size = source.length();
    int guess = (int) Math.min(size, source.isLocal() ? 8 << 10 : 64 << 10);
    ByteBuffer tail = MessageBlock.read(source, size - guess, guess);
    if (guess < SEAL_BYTES + TRAILER_BYTES
        || !ArrowFormat.hasAt(tail, guess - ArrowFormat.MAGIC.length(), ArrowFormat.MAGIC)) {
      return null;
    }
    int length = tail.getInt(guess - TRAILER_BYTES);
    if (length <= 0 || length > Math.min(Limits.METADATA_BYTES, size - TRAILER_BYTES - 8)) {
      return null;
    }
    int needed = (int) Math.min(size, SEAL_BYTES + length + TRAILER_BYTES);
    if (needed > guess) {
      ByteBuffer whole = ByteBuffer.allocate(needed).limit(needed - guess);
      source.readFully(size - needed, whole);
      tail = whole.clear().put(needed - guess, tail, 0, guess);
    }
    int start = tail.limit() - TRAILER_BYTES - length;
    ByteBuffer footer = tail.slice(start, length);
    boolean sealed =
        ArrowFormat.hasAt(tail, start - SEAL_BYTES, SEAL)
            && tail.slice(start - SEAL_BYTES, SEAL_BYTES).equals(seal(footer));
    return new FileTail(footer, size - TRAILER_BYTES - length, sealed);
  }

  static ByteBuffer seal(ByteBuffer footer) {
    CRC32C checksum = new CRC32C();
    checksum.update(footer.duplicate());
    return ByteBuffer.allocate(SEAL_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SEAL.getBytes(US_ASCII))
        .putLong(checksum.getValue())
        .flip();
  }
}
