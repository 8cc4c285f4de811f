package dev.longbow.benchmarks.study;

import static dev.longbow.benchmarks.MarkdownTable.number;

import dev.longbow.benchmarks.MarkdownTable;
import dev.longbow.benchmarks.Queries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What storing strings as value numbers gains. */
final class Dictionaries implements Study {
  private static final String COLUMNS = "lo_shipmode,lo_orderpriority,lo_shippriority";

  @Override
  public String run(Lab lab) throws Exception {
    List<String> queries =
        List.of(
            "select sum(lo_revenue) from lineorder where lo_shipmode in ('AIR', 'REG AIR')",
            "select lo_shipmode, lo_orderpriority, sum(lo_revenue) from lineorder group by 1, 2",
            Queries.named("sort.strings").get(0).sql());
    MarkdownTable table = new MarkdownTable("Strings", "MB", "Filter", "Group", "Sort");
    for (boolean encoded : new boolean[] {false, true}) {
      Map<String, String> options = encoded ? Map.of("dictionaryColumns", COLUMNS) : Map.of();
      lab.write(lab.source("lineorder"), "longbow", options);
      lab.openAsLineorder(Map.of());
      List<String> cells = new ArrayList<>();
      cells.add(encoded ? "`dictionaryColumns`" : "plain");
      cells.add(lab.megabytesWritten());
      for (String sql : queries) {
        cells.add(
            number(
                lab.seconds(
                    () -> lab.spark().sql(sql).write().format("noop").mode("overwrite").save())));
      }
      table.add(cells.toArray(String[]::new));
    }
    return "`lineorder` with its three string columns plain and as dictionaries: size, and seconds"
        + " to filter, group and sort by strings.\n\n"
        + table;
  }
}
