package dev.longbow.datasource.io;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** A file or a directory, as a listing finds it. */
public record Entry(DataFile file, boolean isDirectory) {
  private static final String ATTRIBUTES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
          ? "unix:size,lastModifiedTime,isDirectory,ino,ctime"
          : "basic:size,lastModifiedTime,isDirectory,creationTime";

  /** Whether a listing passes over it, as a marker or a writer's work in progress. */
  public boolean isHidden() {
    return isHidden(file.name(), isDirectory);
  }

  public static boolean isHidden(String name, boolean isDirectory) {
    return name.startsWith(".")
        || (name.startsWith("_") && !(isDirectory && name.contains("=")))
        || name.endsWith("._COPYING_");
  }

  static Entry of(Path path) throws IOException {
    Map<String, Object> found = Files.readAttributes(path, ATTRIBUTES);
    FileTime modified = (FileTime) Objects.requireNonNull(found.get("lastModifiedTime"));
    FileTime changed = (FileTime) found.getOrDefault("ctime", modified);
    DataFile file =
        new DataFile(
            DataFile.LOCAL_SCHEME + path.toString().replace(File.separatorChar, '/'),
            (Long) Objects.requireNonNull(found.get("size")),
            modified.toMillis(),
            found.get("ino") + "@" + changed.to(TimeUnit.NANOSECONDS));
    return new Entry(file, Boolean.TRUE.equals(found.get("isDirectory")));
  }

  static Entry of(FileStatus status) {
    String version = "";
    if (status instanceof EtagSource tagged && tagged.getEtag() != null) {
      version = tagged.getEtag().replace("\"", "");
    } else if (status instanceof HdfsFileStatus hdfs) {
      version = Long.toString(hdfs.getFileId());
    }
    return new Entry(
        new DataFile(
            status.getPath().toString(), status.getLen(), status.getModificationTime(), version),
        status.isDirectory());
  }
}
