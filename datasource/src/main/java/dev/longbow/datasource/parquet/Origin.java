package dev.longbow.datasource.parquet;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/** What a footer says about the program that wrote the file. */
record Origin(String createdBy, Map<String, String> properties) {
  private static final String SPARK_VERSION = "org.apache.spark.version";
  private static final Pattern EARLY_ARROW =
      Pattern.compile("parquet-cpp version|parquet-cpp-arrow version [0-5]\\.");

  static Origin of(FileMetaData footer) {
    Map<String, String> properties = new HashMap<>();
    if (footer.isSetKey_value_metadata()) {
      for (KeyValue entry : footer.key_value_metadata) {
        if (entry.isSetValue()) {
          properties.put(entry.key, entry.value);
        }
      }
    }
    return new Origin(Objects.requireNonNullElse(footer.created_by, ""), properties);
  }

  boolean isSpark() {
    return properties.containsKey(SPARK_VERSION);
  }

  /** The zone in which dates and timestamps were written in the Julian calendar, if they were. */
  @Nullable String julianZone(boolean int96) {
    String version = properties.get(SPARK_VERSION);
    String marker = int96 ? "org.apache.spark.legacyINT96" : "org.apache.spark.legacyDateTime";
    // Spark too compares the versions as text.
    if (version == null
        || (version.compareTo(int96 ? "3.1.0" : "3.0.0") >= 0 && !properties.containsKey(marker))) {
      return null;
    }
    return properties.getOrDefault("org.apache.spark.timeZone", TimeZone.getDefault().getID());
  }

  /** A fault of parquet-mr before 1.8. */
  boolean sharesPrefixesAcrossPages() {
    return CorruptDeltaByteArrays.requiresSequentialReads(createdBy, Encoding.DELTA_BYTE_ARRAY);
  }

  /** Arrow C++ before 6 misordered decimals and miscounted the nulls of dictionary arrays. */
  boolean hasFaultyByteStatistics() {
    return EARLY_ARROW.matcher(createdBy).lookingAt();
  }
}
