package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Where a message lies: its length prefix, metadata and padding, and then its body. */
record MessageBlock(long offset, int metadataLength, long bodyLength) {
  long bodyOffset() {
    return offset + metadataLength;
  }

  ByteSource.Range metadataRange() {
    return new ByteSource.Range(offset, metadataLength);
  }

  ByteBuffer readMetadata(ByteSource source) throws IOException {
    return read(source, offset, metadataLength);
  }

  static ByteBuffer read(ByteSource source, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    source.readFully(position, bytes);
    return bytes.clear();
  }
}
