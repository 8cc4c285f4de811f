package dev.longbow.datasource.scan;

import java.util.List;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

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
        + predicates.stream().map(Pushed::shorten).toList()
        + (limit == Long.MAX_VALUE ? "" : ", PushedLimit: " + limit);
  }

  private static String shorten(Predicate predicate) {
    String text = predicate.describe();
    return text.length() > MAX_PREDICATE_CHARS
        ? text.substring(0, MAX_PREDICATE_CHARS) + "..."
        : text;
  }
}
