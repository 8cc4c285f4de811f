package dev.longbow.datasource.inspect;

import dev.longbow.datasource.listing.Footers.Described;
import dev.longbow.datasource.listing.ListedFile;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.write.SortKeyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Tells whether a table still has the order of its sort key, and how to get it back. */
final class SortKeyWear {
  /** A layout is worn once a filter reads this many times what it would after a fresh write. */
  private static final double WORN = 2;

  private final TableFiles table;
  private final List<Described> files;

  SortKeyWear(TableFiles table, List<Described> files) {
    this.table = table;
    this.files = files;
  }

  /** Nothing if no file records a key. */
  List<String> report(Collection<ColumnLayout> columns) {
    Map<String, Long> rowsByKey = new LinkedHashMap<>();
    for (Described file : files) {
      String key = file.layout().metadata().get(SortKeyOption.METADATA_KEY);
      if (key != null) {
        rowsByKey.merge(key, Inspection.rows(file), Long::sum);
      }
    }
    if (rowsByKey.isEmpty()) {
      return List.of();
    }
    SortKeyOption key =
        SortKeyOption.parse(
            Collections.max(rowsByKey.entrySet(), Map.Entry.comparingByValue()).getKey());
    List<String> leading = key.interleaved() ? key.columns() : key.columns().subList(0, 1);
    double wear =
        columns.stream()
                .filter(layout -> leading.contains(layout.column().name()))
                .mapToDouble(ColumnLayout::mixedBatchesRead)
                .average()
                .orElse(0)
            / freshBatchesRead(leading.size());
    if (wear <= WORN) {
      return List.of("Sort key " + key + ": in good order.");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Sort key %s: worn, a filter reads about %.0f times the batches that it need read.",
            key,
            wear));
    lines.add("To write a freshly sorted copy:");
    lines.addAll(statements(key));
    return lines;
  }

  /**
   * Sorted along d columns, the n batches of a partition form a grid, and a value cuts one layer of
   * it. Their boxes overlap more as d grows.
   */
  private double freshBatchesRead(int dimensions) {
    Map<List<@Nullable String>, Integer> batches = new HashMap<>();
    for (Described file : files) {
      batches.merge(file.listed().pathTexts(), file.layout().blockCount(), Integer::sum);
    }
    return batches.values().stream()
        .mapToDouble(n -> (1 + dimensions / 4.0) * Math.pow(n, 1 - 1.0 / dimensions))
        .sum();
  }

  private List<String> statements(SortKeyOption key) {
    String path = table.options().paths().get(0).replaceFirst("/+$", "");
    String pattern = table.options().pattern().map(p -> ", pattern " + literal(p)).orElse("");
    String format = files.get(0).layout().description().startsWith("Parquet") ? "parquet" : "arrow";
    String partitions =
        table.directoryKeys().isEmpty()
            ? ""
            : table.directoryKeys().stream()
                .map(QuotingUtils::quoteIdentifier)
                .collect(Collectors.joining(", ", " PARTITIONED BY (", ")"));
    return List.of(
        "  CREATE OR REPLACE TEMPORARY VIEW worn USING longbow OPTIONS (path %s%s, mergeSchema 'true');"
            .formatted(literal(path), pattern),
        "  CREATE TABLE sorted_copy USING longbow%s OPTIONS (path %s, sortKey %s, fileFormat '%s'%s) AS SELECT * FROM worn;"
            .formatted(
                partitions,
                literal(absolutePath() + "_sorted"),
                literal(key.toString()),
                format,
                pattern));
  }

  /** A table's relative path would be taken from the warehouse, not from the working directory. */
  private String absolutePath() {
    ListedFile first = files.get(0).listed();
    return first.named() ? first.file().path() : first.root().replaceFirst("/$", "");
  }

  /** The backslash keeps Spark from taking <code>${</code> for a variable. */
  private static String literal(String text) {
    return Literal.create(text, DataTypes.StringType).sql().replace("${", "$\\{");
  }
}
