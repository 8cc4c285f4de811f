package dev.longbow.datasource.io;

import dev.longbow.datasource.format.CorruptFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** A file on this machine, read by position. It is never mapped, so shortening it is harmless. */
public final class LocalSource implements OpenFile {
  private final String name;
  private final FileChannel channel;
  private final long length;
  private long bytesRead;

  private LocalSource(String name, FileChannel channel) throws IOException {
    this.name = name;
    this.channel = channel;
    this.length = channel.size();
  }

  public static LocalSource open(Path path) throws IOException {
    return new LocalSource(path.toString(), FileChannel.open(path));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void readFully(long position, ByteBuffer into) throws IOException {
    if (position < 0 || position > length - into.remaining()) {
      throw new CorruptFileException(name, "it refers to bytes beyond its own end", false);
    }
    long at = position;
    while (into.hasRemaining()) {
      int read = channel.read(into, at);
      if (read < 0) {
        throw new CorruptFileException(name, "it was shortened while it was being read", false);
      }
      at += read;
      bytesRead += read;
    }
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public void prefetch(List<Range> ranges) {}

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
