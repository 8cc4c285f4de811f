package dev.longbow.datasource.format;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** An open file on any file system. For one thread. */
public interface ByteSource extends Closeable {
  /** A run of bytes in the file. */
  record Range(long offset, long length) {}

  /** The full path, for messages. */
  String name();

  long length();

  /** Fills what remains of a heap or direct buffer; fails if the file ends first. */
  void readFully(long position, ByteBuffer into) throws IOException;

  /**
   * Whether a read costs about a system call, so that small reads of just what is needed beat
   * fetching ahead.
   */
  boolean isLocal();

  /**
   * Says which ranges will be read next, in rough order of use. A remote source merges neighbours
   * and fetches them in the background, within a bound on memory; later reads inside them make no
   * request. A local source does nothing.
   */
  void prefetch(List<Range> ranges);
}
