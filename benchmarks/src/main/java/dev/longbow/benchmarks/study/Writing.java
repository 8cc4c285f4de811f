package dev.longbow.benchmarks.study;

import static dev.longbow.benchmarks.MarkdownTable.number;

import dev.longbow.benchmarks.MarkdownTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Longbow's writer beside Spark's, on the same input. */
final class Writing implements Study {
  private record Writer(String title, String format, Map<String, String> options) {}

  private static final List<Writer> WRITERS =
      List.of(
          new Writer("Spark, Parquet", "parquet", Map.of()),
          new Writer("Longbow, Arrow", "longbow", Map.of()),
          new Writer("Longbow, Arrow with LZ4", "longbow", Map.of("compression", "lz4")),
          new Writer("Longbow, Arrow with ZSTD", "longbow", Map.of("compression", "zstd")),
          new Writer("Longbow, Parquet", "longbow", Map.of("fileFormat", "parquet")));

  @Override
  public String run(Lab lab) throws Exception {
    Dataset<Row> rows = lab.source("lineorder");
    MarkdownTable table = new MarkdownTable("Writer", "Seconds", "Speed", "MB");
    List<Double> times = new ArrayList<>();
    for (Writer writer : WRITERS) {
      double seconds = lab.seconds(() -> lab.write(rows, writer.format(), writer.options()));
      times.add(seconds);
      table.add(
          writer.title(),
          number(seconds),
          number(times.get(0) / seconds) + "x",
          lab.megabytesWritten());
    }
    return "Writing `lineorder`, which every writer reads from the Arrow copy.\n\n" + table;
  }
}
