package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.CorruptFileException;

/** Bytes that break the format. The entry points add the file's name. */
final class Damage extends RuntimeException {
  Damage(String cause) {
    super(cause);
  }

  static void unless(boolean sound, String cause) {
    if (!sound) {
      throw new Damage(cause);
    }
  }

  /** The error that users see, with {@code place} before the cause. */
  CorruptFileException in(String file, String place) {
    CorruptFileException named = new CorruptFileException(file, place + getMessage(), false);
    named.initCause(this);
    return named;
  }
}
