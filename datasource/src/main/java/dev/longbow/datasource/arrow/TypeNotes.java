package dev.longbow.datasource.arrow;

import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Field metadata for the details of a Spark type that its Arrow type cannot say. */
final class TypeNotes {
  private static final String COLLATION = "longbow.collation";
  private static final String INTERVAL = "longbow.interval";

  private TypeNotes() {}

  static Map<String, String> of(DataType type) {
    if (type instanceof StringType string && !string.isUTF8BinaryCollation()) {
      return Map.of(COLLATION, CollationFactory.fetchCollation(string.collationId()).collationName);
    }
    if (type instanceof YearMonthIntervalType || type instanceof DayTimeIntervalType) {
      return Map.of(INTERVAL, type.typeName());
    }
    return Map.of();
  }

  /**
   * The type that the notes make of a plain one; notes that do not fit it are ignored. Null for a
   * collation that this Spark lacks.
   */
  static @Nullable DataType refine(DataType plain, Map<String, String> notes) {
    String collation = notes.get(COLLATION);
    if (collation != null && plain instanceof StringType) {
      try {
        return StringType.apply(CollationFactory.fetchCollation(collation).collationName);
      } catch (SparkException e) {
        return null;
      }
    }
    String interval = notes.get(INTERVAL);
    for (byte start = 0; interval != null && start <= DayTimeIntervalType.SECOND(); start++) {
      for (byte end = start; end <= DayTimeIntervalType.SECOND(); end++) {
        DataType candidate = plain;
        if (plain instanceof DayTimeIntervalType) {
          candidate = new DayTimeIntervalType(start, end);
        } else if (plain instanceof IntegerType && end <= YearMonthIntervalType.MONTH()) {
          candidate = new YearMonthIntervalType(start, end);
        }
        if (candidate.typeName().equals(interval)) {
          return candidate;
        }
      }
    }
    return plain;
  }
}
