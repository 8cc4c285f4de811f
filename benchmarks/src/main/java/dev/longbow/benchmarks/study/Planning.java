package dev.longbow.benchmarks.study;

import static dev.longbow.benchmarks.MarkdownTable.number;

import dev.longbow.benchmarks.MarkdownTable;
import dev.longbow.benchmarks.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** How long it takes to find the one file that a query needs among many. */
final class Planning implements Study {
  private static final String PATTERN = "day_@{day}.arrow";
  private static final int ROWS = 100;

  @Override
  public String run(Lab lab) throws Exception {
    Path wanted = fileOfIds(lab, 0);
    Path other = fileOfIds(lab, ROWS);
    MarkdownTable table =
        new MarkdownTable("Files", "By name, first", "By name", "By min/max, first", "By min/max");
    for (int filesPerScale : new int[] {1_000, 10_000}) {
      long files = Math.max(1, Math.round(filesPerScale * lab.ssb().scale()));
      Path directory = Files.createDirectories(lab.scratch().resolve("days-" + filesPerScale));
      for (long day = 0; day < files; day++) {
        Files.copy(day == 0 ? wanted : other, directory.resolve("day_" + day + ".arrow"));
      }
      Timing byName = timePlanning(lab, directory, "day = 0");
      Timing byBounds = timePlanning(lab, directory, "id < " + ROWS);
      table.add(
          String.valueOf(files),
          number(byName.warmUp()),
          number(byName.median()),
          number(byBounds.warmUp()),
          number(byBounds.median()));
    }
    return "Planning a query that needs one file: seconds from `load` to the list of tasks, the"
        + " first time and once warm.\n\n"
        + table;
  }

  private static Timing timePlanning(Lab lab, Path directory, String filter) throws Exception {
    Supplier<Dataset<Row>> query =
        () ->
            lab.spark()
                .read()
                .format("longbow")
                .option("pattern", PATTERN)
                .load(directory.toString())
                .where(filter);
    Timing timing =
        Timing.of(() -> query.get().queryExecution().toRdd().partitions(), lab.repeats());
    int rows = query.get().collectAsList().size();
    if (rows != ROWS) {
      throw new IllegalStateException(filter + " gave " + rows + " rows, not " + ROWS);
    }
    return timing;
  }

  private static Path fileOfIds(Lab lab, long first) throws IOException {
    lab.write(lab.spark().range(first, first + ROWS, 1, 1).toDF(), "longbow", Map.of());
    try (Stream<Path> files = Files.list(lab.table())) {
      Path file = files.filter(path -> path.toString().endsWith(".arrow")).findAny().orElseThrow();
      return Files.copy(file, lab.scratch().resolve("ids-" + first));
    }
  }
}
