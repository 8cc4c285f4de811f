package dev.longbow.benchmarks.study;

import dev.longbow.benchmarks.MarkdownTable;
import dev.longbow.benchmarks.Queries;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** How little of a date-ordered {@code lineorder} is read by queries on a short time. */
final class Skipping implements Study {
  private static final String PATTERN = "f_lineorder_@{year_month}_{shipmode}.arrow";
  private static final String DATE_ORDER = "compound(lo_orderdate)";

  /** Keeps a small table's batches as fine a share of it as the default size is at scale 10. */
  private static final int LEAST_BATCHES = 900;

  record MonthlyFiles(Lab.Reads everything, Lab.Reads monthAndMode, Lab.Reads week) {}

  record DateOrder(Lab.Reads everything, Lab.Reads joinOnMonth) {}

  @Override
  public String run(Lab lab) throws IOException {
    MonthlyFiles monthly = monthlyFiles(lab);
    DateOrder ordered = dateOrder(lab);
    MarkdownTable table =
        new MarkdownTable("Files", "Query", "Files read", "Batches read", "Share of batches");
    String perMonth = "one for each month and ship mode";
    add(table, perMonth, "one month, one mode", monthly.monthAndMode(), monthly.everything());
    add(table, perMonth, "one week", monthly.week(), monthly.everything());
    add(table, "ranges of dates", "`ssb.1.2`", ordered.joinOnMonth(), ordered.everything());
    return "Skipping, with `lineorder` in date order. A join's counts include `dates`.\n\n" + table;
  }

  static MonthlyFiles monthlyFiles(Lab lab) throws IOException {
    Dataset<Row> rows =
        lab.source("lineorder")
            .selectExpr(
                "lo_orderdate",
                "lo_revenue",
                "lo_orderdate div 100 as year_month",
                "lo_shipmode as shipmode");
    lab.write(rows, "longbow", Map.of("pattern", PATTERN, "sortKey", DATE_ORDER));
    lab.openAsLineorder(Map.of("pattern", PATTERN));
    String revenue = "select sum(lo_revenue) from lineorder where ";
    return new MonthlyFiles(
        lab.everything(),
        lab.reads(revenue + "year_month = 199401 and shipmode = 'AIR'"),
        lab.reads(revenue + "lo_orderdate between 19940207 and 19940213"));
  }

  static DateOrder dateOrder(Lab lab) throws IOException {
    Dataset<Row> rows =
        lab.source("lineorder")
            .select("lo_orderdate", "lo_revenue", "lo_extendedprice", "lo_discount", "lo_quantity");
    lab.write(rows, "longbow", Map.of("sortKey", DATE_ORDER, "batchRows", batchRows(rows)));
    lab.openAsLineorder(Map.of());
    lab.source("dates").createOrReplaceTempView("dates");
    return new DateOrder(lab.everything(), lab.reads(Queries.named("ssb.1.2").get(0).sql()));
  }

  static String batchRows(Dataset<Row> rows) {
    return String.valueOf(Math.max(1, Math.min(65_536, rows.count() / LEAST_BATCHES)));
  }

  private static void add(
      MarkdownTable table, String files, String query, Lab.Reads reads, Lab.Reads everything) {
    table.add(
        files,
        query,
        reads.files() + " of " + everything.files(),
        reads.batches() + " of " + everything.batches(),
        MarkdownTable.percent(reads.shareOf(everything)));
  }
}
