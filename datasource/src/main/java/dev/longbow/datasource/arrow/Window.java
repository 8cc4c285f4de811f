package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Words;
import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A run of a file's bytes that moves as it is read; or a decompressed buffer, which is all there.
 * {@link BytesVector#PADDING} readable bytes follow it. Callers keep within {@code limit}.
 */
final class Window {
  private static final ByteBuffer EMPTY =
      ByteBuffer.allocateDirect(BytesVector.PADDING).order(ByteOrder.LITTLE_ENDIAN);

  private final ByteSource source;
  private final Supplier<ByteBuffer> memory;
  private ByteBuffer bytes = EMPTY;
  private long start;
  private long end;

  Window(ByteSource source, Supplier<ByteBuffer> memory) {
    this.source = source;
    this.memory = memory;
  }

  /** A window that holds positions zero to {@code length} for good. */
  static Window over(ByteSource source, byte[] padded, int length) {
    ByteBuffer bytes = ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN);
    Window window = new Window(source, () -> bytes);
    window.bytes = bytes;
    window.end = length;
    return window;
  }

  ByteBuffer bytes() {
    return bytes;
  }

  /** How many bytes are held from a position on, after {@link #seek}. */
  int heldFrom(long position) {
    return (int) (end - position);
  }

  /**
   * Makes a few bytes present and returns their index.
   *
   * @param limit where to stop if the file must be read; no less than {@code position + length}
   */
  int seek(long position, int length, long limit) throws IOException {
    if (position < start || position + length > end) {
      fill(position, limit);
    }
    return (int) (position - start);
  }

  @SuppressWarnings("ReferenceEquality") // EMPTY is a marker.
  private void fill(long position, long limit) throws IOException {
    if (bytes == EMPTY) {
      bytes = memory.get();
    }
    int length = (int) Math.min(bytes.capacity() - BytesVector.PADDING, limit - position);
    Objects.checkIndex(0, length);
    start = position;
    end = position;
    source.readFully(position, bytes.slice(0, length));
    end = position + length;
  }

  /** Copies to a padded array, and may overwrite up to the padding's length more. */
  void copy(long position, int length, long limit, byte[] to, int at) throws IOException {
    if (length <= BytesVector.PADDING && position >= start && position + length <= end) {
      int index = (int) (position - start);
      Words.putLong(to, at, bytes.getLong(index));
      Words.putLong(to, at + 8, bytes.getLong(index + 8));
    } else {
      copyInPieces(position, length, limit, to, at);
    }
  }

  private void copyInPieces(long position, int length, long limit, byte[] to, int at)
      throws IOException {
    int done = 0;
    while (done < length) {
      int index = seek(position + done, 1, limit);
      int piece = Math.min(length - done, heldFrom(position + done));
      bytes.get(index, to, at + done, piece);
      done += piece;
    }
  }

  void release() {
    bytes = EMPTY;
    start = 0;
    end = 0;
  }
}
