package dev.longbow.datasource.scan;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.scan.PrunableScan;
import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.prune.Predicates;
import dev.longbow.datasource.scan.Candidates.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A read of some columns from a fixed list of files. */
public final class LongbowScan
    implements PrunableScan, Batch, SupportsReportStatistics, SupportsRuntimeV2Filtering {
  /** With more files, a join may still rule most out, so sizes are estimated from a sample. */
  private static final int MAX_FILES_FOR_EXACT_SIZE = 1000;

  private static final int SAMPLED_FILES = 32;

  private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  private final Candidates candidates;
  private final StructType schema;
  private final Pushed pushed;
  private final List<ScanColumn> columns;
  private final List<Expr> filters;

  /**
   * Plan nodes with different runtime filters can share one scan, so these filters serve only the
   * planning that follows them on their thread.
   */
  private final Map<Thread, List<Predicate>> runtimeFilters = new ConcurrentHashMap<>();

  private @Nullable Selection selection;
  private volatile ScanCounts plannedCounts = new ScanCounts();

  LongbowScan(Candidates candidates, StructType schema, Pushed pushed) {
    this.candidates = candidates;
    this.schema = schema;
    this.pushed = pushed;
    this.columns = candidates.columns(schema);
    this.filters = new Predicates(schema).implied(pushed.predicates());
  }

  /** Whether the two differ at most in their columns. */
  public boolean readsSameRows(LongbowScan other) {
    return pushed.equals(other.pushed)
        && options().tolerance().equals(other.options().tolerance())
        && candidates.sameAs(other.candidates);
  }

  public LongbowScan withColumns(StructType wider) {
    return new LongbowScan(candidates, wider, pushed);
  }

  private synchronized Selection selection() {
    if (selection == null) {
      selection = select(candidates);
    }
    return selection;
  }

  private Selection select(Candidates files) {
    return new Selection(files, columns, filters, pushed.limit());
  }

  private boolean isSampled() {
    return candidates.files().size() > MAX_FILES_FOR_EXACT_SIZE
        && pushed.limit() == Long.MAX_VALUE
        && filterAttributes().length > 0;
  }

  @Override
  public StructType readSchema() {
    return schema;
  }

  @Override
  public Statistics estimateStatistics() {
    if (!isSampled()) {
      return size(selection(), 1);
    }
    List<Candidate> files = candidates.files();
    Candidates sample =
        candidates.only(
            IntStream.range(0, SAMPLED_FILES)
                .mapToObj(i -> files.get(files.size() / SAMPLED_FILES * i))
                .toList());
    // Unfiltered, since a sample that misses the matching files would make the table look empty.
    Selection whole = new Selection(sample, columns, List.of(), Long.MAX_VALUE);
    return whole.rows() == 0
        ? size(selection(), 1)
        : size(whole, (double) candidates.fileBytes() / sample.fileBytes());
  }

  private Statistics size(Selection selected, double scale) {
    long constantBytes =
        columns.stream()
            .filter(column -> column.source() != ScanColumn.Source.FILE)
            .mapToLong(column -> column.field().dataType().defaultSize())
            .sum();
    double rows = selected.rows() * scale;
    double bytes = Math.max(rows, selected.decodedBytes() * scale + rows * constantBytes);
    return new Size(OptionalLong.of((long) bytes), OptionalLong.of((long) rows));
  }

  @Override
  public NamedReference[] filterAttributes() {
    return columns.stream()
        .filter(column -> column.source() == ScanColumn.Source.PATH && options().pruning())
        .map(column -> FieldReference.column(column.field().name()))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    runtimeFilters
        .computeIfAbsent(Thread.currentThread(), thread -> new ArrayList<>())
        .addAll(List.of(predicates));
  }

  @Override
  public InputPartition[] planInputPartitions() {
    List<Predicate> runtime = runtimeFilters.remove(Thread.currentThread());
    Selection selected = runtime == null ? selection() : select(candidates.matching(runtime));
    plannedCounts = selected.counts();
    return SplitPlanner.plan(selected.kept(), candidates.table()).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    ReadOptions options = options();
    return new SplitReaders(
        columns,
        filters,
        options.pruning(),
        options.caseSensitive(),
        options.tolerance(),
        candidates.table().access());
  }

  private ReadOptions options() {
    return candidates.table().options();
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetric.all();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return plannedCounts.values();
  }

  @Override
  public String description() {
    return pushed.describe(candidates) + ", ReadSchema: " + schema.catalogString();
  }

  @Override
  public String toString() {
    return description();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof LongbowScan that
            && columns.equals(that.columns)
            && filters.equals(that.filters)
            && pushed.limit() == that.pushed.limit()
            && options().tolerance().equals(that.options().tolerance())
            && candidates.files().equals(that.candidates.files()));
  }

  @Override
  public int hashCode() {
    return Objects.hash(List.of(schema.fieldNames()), candidates.files().size());
  }
}
