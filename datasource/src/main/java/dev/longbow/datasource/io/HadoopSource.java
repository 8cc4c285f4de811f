package dev.longbow.datasource.io;

import dev.longbow.datasource.format.CorruptFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.OpenFileOptions;

/** A file on HDFS, an object store or any other Hadoop file system, read by exact ranges. */
final class HadoopSource implements OpenFile {
  /** With a file open on every core, read-ahead takes about an eighth of the heap at most. */
  private static final long READ_AHEAD_BYTES =
      Math.max(
          16L << 20,
          Math.min(
              64L << 20,
              Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors()));

  private final String name;
  private final long length;
  private final FSDataInputStream stream;
  private final ReadAhead ahead = new ReadAhead(this::fetch, READ_AHEAD_BYTES);
  private final AtomicLong bytesRead = new AtomicLong();

  HadoopSource(FileSystem system, FileStatus status) throws IOException {
    name = status.getPath().toString();
    length = status.getLen();
    stream =
        Parallel.await(
            system
                .openFile(status.getPath())
                .withFileStatus(status)
                .opt(
                    OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
                    OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                .build());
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
    if (!holds(position, into.remaining())) {
      throw new CorruptFileException(name, "it refers to bytes beyond its own end", false);
    }
    ahead.read(position, into);
  }

  @Override
  public boolean isLocal() {
    return false;
  }

  @Override
  public void prefetch(List<Range> ranges) {
    ahead.announce(ranges.stream().filter(range -> holds(range.offset(), range.length())).toList());
  }

  private boolean holds(long offset, long count) {
    return offset >= 0 && count >= 0 && offset <= length - count;
  }

  /** A vectored read of one range: unlike a positional one, S3A runs several at once. */
  private ByteBuffer fetch(long offset, int count) throws IOException {
    FileRange range = FileRange.createFileRange(offset, count);
    bytesRead.addAndGet(count);
    try {
      stream.readVectored(List.of(range), ByteBuffer::allocate);
      return Parallel.await(range.getData()).slice();
    } catch (IOException e) {
      throw new IOException("Cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  @Override
  public long bytesRead() {
    return bytesRead.get();
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
