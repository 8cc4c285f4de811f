package dev.longbow.datasource.write;

import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;

/** How Longbow creates files of its own. */
public final class HadoopFiles {
  private HadoopFiles() {}

  /** Hadoop's local checksums slow a write, and their side files trip other Arrow readers. */
  public static FileSystem withoutChecksums(FileSystem system) {
    return system instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : system;
  }
}
