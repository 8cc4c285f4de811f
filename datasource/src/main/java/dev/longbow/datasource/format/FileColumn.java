package dev.longbow.datasource.format;

import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of a file.
 *
 * @param type null if Spark has no type for it
 * @param storedType the format's own name for the type, for messages
 */
public record FileColumn(String name, @Nullable DataType type, String storedType) {}
