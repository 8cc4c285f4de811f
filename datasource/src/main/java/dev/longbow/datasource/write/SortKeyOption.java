package dev.longbow.datasource.write;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** The {@code sortKey} option: {@code compound(a, b)} or {@code interleaved(a, b)}. */
public record SortKeyOption(boolean interleaved, List<String> columns) implements Serializable {
  /** The key under which a file's metadata records the option. */
  public static final String METADATA_KEY = "longbow.sortKey";

  private static final Pattern FORM =
      Pattern.compile("(?is)\\s*(compound|interleaved)\\s*\\((.*)\\)\\s*");

  public static SortKeyOption parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "sortKey must be compound(a, b, ...) or interleaved(a, b, ...), not '" + text + "'");
    }
    boolean interleaved = form.group(1).equalsIgnoreCase("interleaved");
    List<String> columns = ColumnNames.parse("sortKey", form.group(2));
    if (interleaved && columns.size() > HilbertCurve.MAX_COLUMNS) {
      throw new IllegalArgumentException(
          "An interleaved sortKey takes at most " + HilbertCurve.MAX_COLUMNS + " columns: " + text);
    }
    return new SortKeyOption(interleaved, columns);
  }

  /** Whether rows follow a curve; over one column that is the plain order. */
  boolean needsCurve() {
    return interleaved && columns.size() > 1;
  }

  @Override
  public String toString() {
    return columns.stream()
        .map(QuotingUtils::quoteIfNeeded)
        .collect(Collectors.joining(", ", interleaved ? "interleaved(" : "compound(", ")"));
  }
}
