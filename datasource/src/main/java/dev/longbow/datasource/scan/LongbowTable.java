package dev.longbow.datasource.scan;

import dev.longbow.datasource.listing.FilePattern;
import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.schema.Names;
import dev.longbow.datasource.schema.TableSchema;
import dev.longbow.datasource.write.Writes;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A schema and where its files lie. It remembers no file: every query lists them afresh. */
public final class LongbowTable implements SupportsRead, SupportsWrite, SupportsMetadataColumns {
  private final StructType schema;
  private final List<String> partitionColumns;
  private final CaseInsensitiveStringMap options;
  private final List<PathTest> pathTests;

  public LongbowTable(
      StructType schema, List<String> partitionColumns, Map<String, String> options) {
    this(schema.asNullable(), partitionColumns, new CaseInsensitiveStringMap(options), List.of());
  }

  private LongbowTable(
      StructType schema,
      List<String> partitionColumns,
      CaseInsensitiveStringMap options,
      List<PathTest> pathTests) {
    this.schema = schema;
    this.partitionColumns = partitionColumns;
    this.options = options;
    this.pathTests = pathTests;
  }

  public CaseInsensitiveStringMap options() {
    return options;
  }

  /** This table without the files that fail these tests. */
  public LongbowTable withPathTests(List<PathTest> tests) {
    return new LongbowTable(schema, partitionColumns, options, tests);
  }

  /** The columns that come from paths, as far as is known without a listing. */
  public List<String> pathColumns() {
    Set<String> columns = new LinkedHashSet<>(partitionColumns);
    Names names = Names.of(schema, false);
    String pattern = options.get("pattern");
    for (FilePattern.Part capture : new FilePattern(pattern == null ? "" : pattern).captures()) {
      int index = TableSchema.captureIndex(names, capture.text());
      if (index >= 0) {
        columns.add(schema.fields()[index].name());
      }
    }
    return List.copyOf(columns);
  }

  /** Identity transforms of columns, whatever characters their names hold. */
  public static Transform[] identities(List<String> columns) {
    return columns.stream()
        .map(name -> Expressions.identity(QuotingUtils.quoteIdentifier(name)))
        .toArray(Transform[]::new);
  }

  @Override
  public String name() {
    return "longbow " + options.getOrDefault("path", options.getOrDefault("paths", ""));
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 demands it, and derives the columns from it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Transform[] partitioning() {
    return identities(pathColumns());
  }

  @Override
  public Map<String, String> properties() {
    return options.asCaseSensitiveMap();
  }

  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> capabilities = EnumSet.of(TableCapability.BATCH_READ);
    capabilities.addAll(Writes.capabilities(options));
    return capabilities;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {FileMetadata.COLUMN};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
    Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    merged.putAll(options.asCaseSensitiveMap());
    merged.putAll(scanOptions.asCaseSensitiveMap());
    return new LongbowScanBuilder(schema, new ReadOptions(merged), pathTests);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return Writes.builder(schema, partitionColumns, options, info);
  }

  /**
   * Equal tables share Spark's cached rows. Spark renews those after a write to a catalog's table
   * but not after one to a path, so each load of a path is a table of its own.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof LongbowTable that
            && options.containsKey(ReadOptions.PROVIDER)
            && options.equals(that.options)
            && schema.equals(that.schema)
            && pathTests.equals(that.pathTests));
  }

  @Override
  public int hashCode() {
    return name().hashCode();
  }
}
