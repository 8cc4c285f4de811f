package dev.longbow.benchmarks.study;

import static dev.longbow.benchmarks.MarkdownTable.number;
import static dev.longbow.benchmarks.MarkdownTable.percent;

import dev.longbow.benchmarks.MarkdownTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/** What each kind of sort key costs to write, and lets a filter on its columns skip. */
final class Layouts implements Study {
  private static final String FIRST = "lo_custkey";
  private static final String SECOND = "lo_orderdate";
  private static final int SAMPLES = 30;

  @Override
  public String run(Lab lab) throws Exception {
    Dataset<Row> rows = lab.source("lineorder");
    SplittableRandom random = new SplittableRandom(1);
    List<String> first = hundredths(rows, FIRST, random);
    List<String> second = hundredths(rows, SECOND, random);
    List<String> both =
        IntStream.range(0, SAMPLES).mapToObj(i -> first.get(i) + " and " + second.get(i)).toList();
    MarkdownTable table =
        new MarkdownTable("Sort key", "Seconds to write", "Batches", "First", "Second", "Both");
    for (String kind : List.of("none", "compound", "interleaved")) {
      Map<String, String> options = new HashMap<>(Map.of("batchRows", Skipping.batchRows(rows)));
      if (!kind.equals("none")) {
        options.put("sortKey", "%s(%s, %s)".formatted(kind, FIRST, SECOND));
      }
      double seconds = lab.seconds(() -> lab.write(rows, "longbow", options));
      lab.openAsLineorder(Map.of());
      Lab.Reads everything = lab.everything();
      table.add(
          kind,
          number(seconds),
          String.valueOf(everything.batches()),
          percent(meanShare(lab, first, everything)),
          percent(meanShare(lab, second, everything)),
          percent(meanShare(lab, both, everything)));
    }
    return """
        Sort keys on `(%s, %s)`: the share of batches read by a filter on 1%% of the first \
        column's values, of the second's, and of both, as the mean of %d random ranges.

        %s"""
        .formatted(FIRST, SECOND, SAMPLES, table);
  }

  /** Filters that each keep a hundredth of the column's distinct values. */
  private static List<String> hundredths(
      Dataset<Row> rows, String column, SplittableRandom random) {
    List<Integer> values =
        rows.select(column).distinct().sort(column).as(Encoders.INT()).collectAsList();
    int width = Math.max(1, values.size() / 100);
    return random
        .ints(SAMPLES, 0, values.size() - width + 1)
        .mapToObj(i -> column + " between " + values.get(i) + " and " + values.get(i + width - 1))
        .toList();
  }

  private static double meanShare(Lab lab, List<String> filters, Lab.Reads everything) {
    return filters.stream()
        .map(filter -> lab.reads("select sum(lo_revenue) from lineorder where " + filter))
        .mapToDouble(reads -> reads.shareOf(everything))
        .average()
        .orElseThrow();
  }
}
