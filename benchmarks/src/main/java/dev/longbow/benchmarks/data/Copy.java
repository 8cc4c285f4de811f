package dev.longbow.benchmarks.data;

import java.util.Locale;

/** The two forms in which every table is stored. */
public enum Copy {
  /** As Spark writes it by default, with Snappy. */
  PARQUET,
  /** As Longbow writes it by default: uncompressed, with plain strings. */
  ARROW;

  String directoryName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
