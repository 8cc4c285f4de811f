package dev.longbow.datasource.inspect;

import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.listing.Footers;
import dev.longbow.datasource.listing.Footers.Described;
import dev.longbow.datasource.listing.PathValues;
import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.listing.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.util.Utils;

/** Describes a table for people: its files, columns and statistics, and how well it prunes. */
public final class Inspection {
  private static final int PLOT_LINES = 6;
  private static final int PLOT_WIDTH = 24;
  private static final int PLOTS_ACROSS = 3;
  private static final int FAILURES_SHOWN = 10;

  private final TableFiles table;
  private final List<Described> files;
  private final Map<FileColumn, ColumnLayout> columns = new LinkedHashMap<>();
  private final List<String> lines = new ArrayList<>();

  private Inspection(TableFiles table, List<Described> files) {
    this.table = table;
    this.files = files;
    for (Described file : files) {
      List<FileColumn> own = file.layout().columns();
      for (int index = 0; index < own.size(); index++) {
        layoutOf(own.get(index)).add(file, index);
      }
    }
  }

  /** The report's lines for the table that these read options give. */
  public static List<String> of(Map<String, String> options) throws IOException {
    TableFiles table = TableFiles.list(new ReadOptions(options));
    Footers footers = Footers.read(table, table.files());
    if (footers.files().isEmpty()) {
      throw footers.failures().isEmpty()
          ? new IOException("There is no Arrow or Parquet file in " + options.get("path"))
          : footers.failures().get(0);
    }
    Inspection inspection = new Inspection(table, footers.files());
    ValueSampler.sample(table.access(), footers.files(), inspection::layoutOf);
    inspection.describeFiles(footers.failures());
    inspection.describeColumns();
    inspection.describeStatistics();
    inspection.plotRanges();
    inspection.section(new SortKeyWear(table, footers.files()).report(inspection.columns.values()));
    // Names come from files, and must not steer the terminal.
    return inspection.lines.stream()
        .map(line -> line.replaceAll("\\p{Cc}", "?").stripTrailing())
        .toList();
  }

  /** Files that store one Spark type in different ways still share a column. */
  private ColumnLayout layoutOf(FileColumn column) {
    FileColumn key =
        column.type() == null ? column : new FileColumn(column.name(), column.type(), "");
    return columns.computeIfAbsent(key, ColumnLayout::new);
  }

  static long rows(Described file) {
    return IntStream.range(0, file.layout().blockCount()).mapToLong(file.layout()::rows).sum();
  }

  private void describeFiles(List<IOException> failures) {
    lines.add(
        String.join(
            ", ",
            count(files.size(), "file", "files"),
            count(files.stream().mapToLong(f -> f.layout().blockCount()).sum(), "batch", "batches"),
            count(files.stream().mapToLong(Inspection::rows).sum(), "row", "rows"),
            Utils.bytesToString(files.stream().mapToLong(f -> f.listed().file().length()).sum())));
    Map<String, Integer> kinds = new TreeMap<>();
    files.forEach(file -> kinds.merge(file.layout().description(), 1, Integer::sum));
    kinds.forEach((kind, n) -> lines.add("  " + count(n, "file", "files") + ": " + kind));
    if (!failures.isEmpty()) {
      lines.add("  " + count(failures.size(), "more file", "more files") + " cannot be read:");
      failures.stream().limit(FAILURES_SHOWN).forEach(e -> lines.add("    " + e.getMessage()));
    }
  }

  private void describeColumns() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("column", "type", "a point filter reads"));
    for (ColumnLayout layout : columns.values()) {
      FileColumn column = layout.column();
      String type =
          column.type() == null
              ? "no Spark type (" + column.storedType() + ")"
              : column.type().catalogString();
      String share =
          layout.hasSample()
              ? String.format(Locale.ROOT, "%.1f%% of batches", 100 * layout.shareRead())
              : layout.hasRanges() ? "unknown: no value was sampled" : "every batch";
      rows.add(List.of(column.name(), type, share));
    }
    for (int index = 0; index < table.pathColumns().size(); index++) {
      String type = PathValues.inferType(table, index).catalogString();
      rows.add(List.of(table.pathColumns().get(index).name(), type, "only its files, by path"));
    }
    section(aligned(rows));
  }

  private void describeStatistics() {
    Map<String, List<String>> namesByOrigin = new LinkedHashMap<>();
    for (ColumnLayout layout : columns.values()) {
      layout
          .origins()
          .forEach(
              (origin, n) ->
                  namesByOrigin
                      .computeIfAbsent(
                          origin + " (" + count(n, "file", "files") + ")", k -> new ArrayList<>())
                      .add(layout.column().name()));
    }
    section(List.of("Statistics"));
    namesByOrigin.forEach(
        (origin, names) -> lines.addAll(List.of("  " + origin, "    " + String.join(", ", names))));
  }

  private void plotRanges() {
    List<ColumnLayout> plotted = columns.values().stream().filter(ColumnLayout::hasSample).toList();
    if (!plotted.isEmpty()) {
      section(List.of("Ranges of some batches, first to last; values rise to the right"));
    }
    for (int first = 0; first < plotted.size(); first += PLOTS_ACROSS) {
      String[] text = new String[1 + PLOT_LINES];
      Arrays.fill(text, "");
      for (ColumnLayout layout :
          plotted.subList(first, Math.min(first + PLOTS_ACROSS, plotted.size()))) {
        List<String> cells = new ArrayList<>(layout.plot(PLOT_LINES, PLOT_WIDTH));
        cells.add(0, StringUtils.abbreviate(layout.column().name(), PLOT_WIDTH));
        Arrays.setAll(
            text,
            i ->
                text[i]
                    + "  "
                    + StringUtils.rightPad(i < cells.size() ? cells.get(i) : "", PLOT_WIDTH));
      }
      Arrays.stream(text).filter(line -> !line.isBlank()).forEach(lines::add);
    }
  }

  private void section(List<String> text) {
    if (!text.isEmpty()) {
      lines.add("");
      lines.addAll(text);
    }
  }

  /** A long nested type overflows its place and does not widen the others. */
  private static List<String> aligned(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths,
        i -> Math.min(40, rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0)));
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(i -> StringUtils.rightPad(row.get(i), widths[i]))
                    .collect(Collectors.joining("  ")))
        .toList();
  }

  private static String count(long n, String one, String many) {
    return String.format(Locale.ROOT, "%,d %s", n, n == 1 ? one : many);
  }
}
