package dev.longbow.datasource.schema;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** A file's column that cannot be read as the table's. */
public final class ColumnConflict extends IllegalArgumentException {
  private final transient StructField wanted;
  private final String found;

  ColumnConflict(StructField wanted, String file, DataType stored) {
    this(wanted, stored.catalogString() + " in " + file, "the table's schema");
  }

  private ColumnConflict(StructField wanted, String found, String origin) {
    super(
        String.format(
            "The column `%s` is %s, but %s in %s. If one type holds the values of both, set"
                + " mergeSchema or give a schema with it.",
            wanted.name(), found, wanted.dataType().catalogString(), origin));
    this.wanted = wanted;
    this.found = found;
  }

  public StructField wanted() {
    return wanted;
  }

  /** The same error, naming a file that has the table's type. */
  public ColumnConflict against(String file) {
    return new ColumnConflict(wanted, found, file);
  }
}
