package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.FileLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A file in memory that records what is asked of it. */
final class MemorySource implements ByteSource {
  static final String NAME = "memory.arrow";

  final List<Range> reads = new ArrayList<>();
  final List<Range> announced = new ArrayList<>();
  private final byte[] bytes;
  private final boolean local;

  MemorySource(byte[] bytes, boolean local) {
    this.bytes = bytes;
    this.local = local;
  }

  MemorySource(byte[] bytes) {
    this(bytes, true);
  }

  FileLayout open() throws IOException {
    return new ArrowFormat().open(this);
  }

  long bytesRead() {
    return reads.stream().mapToLong(Range::length).sum();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public long length() {
    return bytes.length;
  }

  /** A read outside the file is the reader's bug, so it is not reported as damage. */
  @Override
  public void readFully(long position, ByteBuffer into) {
    reads.add(new Range(position, into.remaining()));
    into.put(bytes, Math.toIntExact(position), into.remaining());
  }

  @Override
  public boolean isLocal() {
    return local;
  }

  @Override
  public void prefetch(List<Range> ranges) {
    announced.addAll(ranges);
  }

  @Override
  public void close() {}
}
