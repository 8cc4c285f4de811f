package dev.longbow.datasource.io;

import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * One state of one file: two of these are equal only if the bytes are.
 *
 * @param path qualified, as Hadoop prints it, without escapes
 * @param modified in milliseconds since 1970
 * @param version what tells apart contents of equal length and time: an inode with its change time,
 *     an HDFS file id or an ETag
 */
public record DataFile(String path, long length, long modified, String version)
    implements Serializable {
  static final String LOCAL_SCHEME = "file:";

  public boolean isLocal() {
    return path.startsWith(LOCAL_SCHEME);
  }

  public boolean isOnHdfs() {
    return path.startsWith("hdfs:");
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public Path hadoopPath() {
    return new Path(path);
  }
}
