package dev.longbow.datasource.scan;

import java.io.Serializable;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A column that a scan yields.
 *
 * @param absent its value in the rows of a file that lacks it
 */
record ScanColumn(StructField field, Source source, @Nullable Object absent)
    implements Serializable {
  /** Where the values come from. */
  enum Source {
    FILE,
    PATH,
    METADATA
  }
}
