package dev.longbow.datasource.scan;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.BinaryType;

/**
 * What Spark has handed down to a scan.
 *
 * @param limit {@link Long#MAX_VALUE} if there is none
 */
record Pushed(List<Predicate> predicates, long limit) {
  private static final int MAX_PREDICATE_CHARS = 300;

  String describe(Candidates candidates) {
    return "LongbowScan Files: "
        + candidates.files().size()
        + " of "
        + candidates.table().files().size()
        + " by path, PushedFilters: "
        + printable().stream().map(Pushed::shorten).toList()
        + (limit == Long.MAX_VALUE ? "" : ", PushedLimit: " + limit);
  }

  /** Spark fails when it prints a null of type binary, and it prints whatever was pushed. */
  List<Predicate> printable() {
    return predicates.stream().filter(predicate -> !holdsBinaryNull(predicate)).toList();
  }

  private static boolean holdsBinaryNull(Expression part) {
    return part instanceof Literal<?> literal
        ? literal.value() == null && literal.dataType() instanceof BinaryType
        : Arrays.stream(part.children()).anyMatch(Pushed::holdsBinaryNull);
  }

  private static String shorten(Predicate predicate) {
    String text = predicate.describe();
    return text.length() > MAX_PREDICATE_CHARS
        ? text.substring(0, MAX_PREDICATE_CHARS) + "..."
        : text;
  }
}
