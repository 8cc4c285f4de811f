package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Storage;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column that Spark has a type for.
 *
 * @param index its place among a row group's chunks
 * @param width the bytes of a plain value; 0 where each has its own length
 * @param julianZone set where Spark wrote the values in its legacy calendar
 */
record Leaf(
    int index,
    Type physical,
    int width,
    DataType type,
    Conversion conversion,
    @Nullable String julianZone,
    int maxDefinition,
    int maxRepetition) {

  /** Appends plain values of one length. The data is padded as a {@link BytesVector}'s is. */
  void append(byte[] data, int at, int length, int count, Values out) {
    int first = out.size();
    conversion.append(data, at, length, count, out);
    if (julianZone != null) {
      Conversion.toGregorian(out, first, julianZone);
    }
    if (out.storage == Storage.INT128) {
      Conversion.checkPrecision(out, first, ((DecimalType) type).precision());
    }
  }

  boolean isFloating() {
    return type instanceof DoubleType || type instanceof FloatType;
  }
}
