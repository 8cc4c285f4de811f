package dev.longbow.benchmarks;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A table of text, as Markdown with its columns lined up. */
public final class MarkdownTable {
  private final List<List<String>> rows = new ArrayList<>();

  public MarkdownTable(String... headings) {
    add(headings);
  }

  public void add(String... cells) {
    rows.add(List.of(cells));
  }

  /** Three significant digits. */
  public static String number(double value) {
    return new BigDecimal(String.format(Locale.ROOT, "%.2e", value)).toPlainString();
  }

  public static String percent(double share) {
    return number(100 * share) + "%";
  }

  @Override
  public String toString() {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(c -> rows.stream().mapToInt(row -> row.get(c).length()).max().orElseThrow())
            .toArray();
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length; column++) {
        String cell = line.get(column);
        text.append("| ").append(cell).append(" ".repeat(widths[column] - cell.length() + 1));
      }
      text.append("|\n");
    }
    return text.toString();
  }
}
