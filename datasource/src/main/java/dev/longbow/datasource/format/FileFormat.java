package dev.longbow.datasource.format;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads the metadata of one kind of file. */
public interface FileFormat {
  /** How many of a file's first bytes tell its format. */
  int HEAD_BYTES = 16;

  /** Whether a file that starts so is of this format. A short file has a short head. */
  boolean recognises(ByteBuffer head);

  /**
   * Reads what planning needs, in few requests.
   *
   * @throws CorruptFileException if the file is damaged or unfinished
   */
  FileLayout open(ByteSource source) throws IOException;
}
