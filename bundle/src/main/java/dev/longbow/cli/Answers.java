package dev.longbow.cli;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Compares two engines' rows, allowing only for the last bits of floating-point sums. */
public final class Answers {
  private static final double TOLERANCE = 1e-9;

  private Answers() {}

  /** The first difference, in words; empty if there is none. */
  public static Optional<String> difference(List<Row> expected, List<Row> actual, boolean ordered) {
    if (expected.size() != actual.size()) {
      return Optional.of("expected " + expected.size() + " rows but got " + actual.size());
    }
    List<Object> left = plainRows(expected, ordered);
    List<Object> right = plainRows(actual, ordered);
    for (int row = 0; row < left.size(); row++) {
      if (compare(left.get(row), right.get(row)) != 0) {
        return Optional.of(
            "row " + row + ": expected " + left.get(row) + " but got " + right.get(row));
      }
    }
    return Optional.empty();
  }

  private static List<Object> plainRows(List<Row> rows, boolean ordered) {
    Stream<Object> plain = rows.stream().map(Answers::plain);
    return (ordered ? plain : plain.sorted(Answers::compareRounded)).toList();
  }

  /** A value as a list, a double or text. */
  private static Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      return plain(row.toSeq());
    }
    if (value instanceof Tuple2<?, ?> entry) {
      return List.of(plain(entry._1()), plain(entry._2()));
    }
    if (value instanceof scala.collection.Iterable<?> items) {
      return CollectionConverters.asJavaCollection(items).stream().map(Answers::plain).toList();
    }
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    if (value == null) {
      return "null";
    }
    return "'" + (value instanceof byte[] bytes ? Arrays.toString(bytes) : value) + "'";
  }

  /** Sorts by floats at low precision, so that their last bits do not change the order. */
  private static int compareRounded(Object left, Object right) {
    return compare(left, right, (a, b) -> Float.compare(a.floatValue() + 0f, b.floatValue() + 0f));
  }

  private static int compare(Object left, Object right) {
    return compare(left, right, (a, b) -> isClose(a, b) ? 0 : Double.compare(a, b));
  }

  private static int compare(Object left, Object right, Comparator<Double> floats) {
    if (left instanceof List<?> a && right instanceof List<?> b) {
      for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
        int order = compare(a.get(i), b.get(i), floats);
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(a.size(), b.size());
    }
    if (left instanceof Double a && right instanceof Double b) {
      return floats.compare(a, b);
    }
    int kinds = Boolean.compare(left instanceof String, right instanceof String);
    return kinds != 0 ? kinds : left.toString().compareTo(right.toString());
  }

  private static boolean isClose(double a, double b) {
    return Math.abs(a - b) <= TOLERANCE * Math.min(Math.abs(a), Math.abs(b));
  }
}
