package dev.longbow.datasource.listing;

import dev.longbow.datasource.arrow.ArrowFormat;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileFormat;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.parquet.ParquetFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads files' layouts, through this process's one cache of them. */
public final class Layouts {
  private static final List<FileFormat> FORMATS = List.of(new ParquetFormat(), new ArrowFormat());
  private static final LayoutCache CACHE = new LayoutCache(Runtime.getRuntime().maxMemory() / 8);

  /** Most footers lie within this much of a file's end. */
  private static final int TAIL_BYTES = 16 << 10;

  /** So that the tasks of one file read its footer once between them. */
  private static final List<Object> LOCKS = Stream.generate(Object::new).limit(1024).toList();

  private Layouts() {}

  /** The file's layout; empty if it is neither Arrow nor Parquet. */
  public static Optional<FileLayout> read(FileAccess access, DataFile file) throws IOException {
    LayoutCache.Known known = CACHE.get(file);
    if (known != null) {
      return known.layout();
    }
    FileAccess.Opened opened = access.open(file);
    try {
      return read(access, opened);
    } finally {
      opened.source().close();
    }
  }

  /** As above, for a file that is open already. */
  public static Optional<FileLayout> read(FileAccess access, FileAccess.Opened opened)
      throws IOException {
    synchronized (LOCKS.get(Math.floorMod(opened.file().hashCode(), LOCKS.size()))) {
      LayoutCache.Known known = CACHE.get(opened.file());
      if (known != null) {
        return known.layout();
      }
      Optional<FileLayout> layout = parse(opened.source());
      access.checkUnchanged(opened);
      CACHE.put(opened.file(), layout);
      return layout;
    }
  }

  static boolean isCached(DataFile file) {
    return CACHE.get(file) != null;
  }

  /** The error for a file that should be Arrow or Parquet, and is not. */
  public static CorruptFileException notData(DataFile file) {
    return new CorruptFileException(
        file.path(),
        "its first bytes are those of neither Arrow nor Parquet. If the whole file was compressed,"
            + " or it is a Git LFS pointer, put the real file in its place",
        file.length() < FileFormat.HEAD_BYTES);
  }

  private static Optional<FileLayout> parse(ByteSource source) throws IOException {
    ByteBuffer head = ByteBuffer.allocate((int) Math.min(FileFormat.HEAD_BYTES, source.length()));
    long tail = Math.min(TAIL_BYTES, source.length());
    source.prefetch(
        List.of(
            new ByteSource.Range(0, Math.min(TAIL_BYTES / 4, tail)),
            new ByteSource.Range(source.length() - tail, tail)));
    source.readFully(0, head);
    head.flip();
    for (FileFormat format : FORMATS) {
      if (format.recognises(head.duplicate())) {
        return Optional.of(format.open(source));
      }
    }
    return Optional.empty();
  }
}
