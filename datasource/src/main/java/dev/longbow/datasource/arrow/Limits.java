package dev.longbow.datasource.arrow;

/** What a file may ask of the reader. Keep docs/format.md in step. */
final class Limits {
  static final int NESTING = 64;
  static final int METADATA_BYTES = 256 << 20;
  static final long BATCH_ROWS = Integer.MAX_VALUE;

  /** The longest Java array, less room for padding. */
  static final int ARRAY_BYTES = Integer.MAX_VALUE - 1024;

  private Limits() {}

  /**
   * The most that one row or one dictionary may take once decoded. Nulls, runs and views let a few
   * bytes stand for any number of values.
   */
  static long decodedBytes(long bodyBytes, boolean compressed) {
    long stored = Math.min(bodyBytes, ARRAY_BYTES);
    return Math.min(ARRAY_BYTES, (64L << 20) + stored * (compressed ? 32_768 : 64));
  }
}
