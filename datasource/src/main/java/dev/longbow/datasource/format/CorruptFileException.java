package dev.longbow.datasource.format;

import java.io.IOException;

/** A file whose bytes are not what its format demands. */
public final class CorruptFileException extends IOException {
  private final boolean unfinished;

  /**
   * Names the file and the cause.
   *
   * @param unfinished whether it starts well but lacks its end, as while it is being written
   */
  public CorruptFileException(String file, String cause, boolean unfinished) {
    super("Cannot read " + file + ": " + cause);
    this.unfinished = unfinished;
  }

  public boolean isUnfinished() {
    return unfinished;
  }
}
