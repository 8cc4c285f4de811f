package dev.longbow.datasource.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Writes in whole, aligned megabytes. Linux then caches the file in large folios, which are read
 * about twice as fast as those left by writes of odd sizes.
 */
public final class BlockOutputStream extends OutputStream {
  private static final int BLOCK_BYTES = 1 << 20;

  private final OutputStream out;
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);

  public BlockOutputStream(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int piece = Math.min(length - done, block.remaining());
      block.put(bytes, start + done, piece);
      done += piece;
      if (!block.hasRemaining()) {
        writeBlock();
      }
    }
  }

  private void writeBlock() throws IOException {
    int length = block.position();
    block.clear();
    out.write(block.array(), 0, length);
  }

  @Override
  public void close() throws IOException {
    try (out) {
      writeBlock();
    }
  }
}
