package dev.longbow.datasource.io;

import dev.longbow.datasource.format.ByteSource;

/** A source that counts what it takes from its file system. */
public interface OpenFile extends ByteSource {
  long bytesRead();
}
