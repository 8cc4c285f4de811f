package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.listing.ListedFile;
import dev.longbow.datasource.listing.PathValues;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.prune.Evidence;
import dev.longbow.datasource.prune.Predicates;
import dev.longbow.datasource.prune.Pruning;
import dev.longbow.datasource.prune.Pruning.Verdict;
import dev.longbow.datasource.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The files of a table that their paths have not ruled out. None of them has been opened. */
final class Candidates {
  /** A file, with its value for each column of the path schema. */
  record Candidate(ListedFile listed, List<@Nullable Object> values) implements Evidence {
    @Override
    public ColumnBounds bounds(int column) {
      return Evidence.constant(values.get(column));
    }
  }

  private final TableFiles table;
  private final StructType schema;
  private final StructType pathSchema;
  private final List<Candidate> files;

  private Candidates(
      TableFiles table, StructType schema, StructType pathSchema, List<Candidate> files) {
    this.table = table;
    this.schema = schema;
    this.pathSchema = pathSchema;
    this.files = files;
  }

  static Candidates all(TableFiles table, StructType schema) {
    StructType pathSchema = new StructType();
    List<PathValues> parsers = new ArrayList<>();
    for (Map.Entry<String, Integer> column : TableSchema.pathIndexes(schema, table).entrySet()) {
      DataType type = schema.apply(column.getKey()).dataType();
      pathSchema = pathSchema.add(column.getKey(), type);
      parsers.add(new PathValues(table, column.getValue(), type));
    }
    List<Candidate> files = new ArrayList<>();
    for (ListedFile file : table.files()) {
      List<@Nullable Object> values = new ArrayList<>(parsers.size());
      parsers.forEach(parser -> values.add(parser.of(file)));
      files.add(new Candidate(file, values));
    }
    return new Candidates(table, schema, pathSchema, files);
  }

  TableFiles table() {
    return table;
  }

  List<Candidate> files() {
    return files;
  }

  int skipped() {
    return table.files().size() - files.size();
  }

  long fileBytes() {
    return files.stream().mapToLong(file -> file.listed().file().length()).sum();
  }

  Candidates only(List<Candidate> kept) {
    return new Candidates(table, schema, pathSchema, kept);
  }

  Candidates matching(List<Predicate> predicates) {
    Pruning pruning = new Pruning(new Predicates(pathSchema).implied(predicates));
    return only(files.stream().filter(pruning::mayMatch).toList());
  }

  Candidates matching(PathTest test) {
    int[] indexes = test.columns().stream().mapToInt(this::pathIndex).toArray();
    if (Arrays.stream(indexes).anyMatch(index -> index < 0)) {
      return this;
    }
    List<Candidate> kept = new ArrayList<>();
    InternalRow row = new GenericInternalRow(indexes.length);
    for (Candidate file : files) {
      for (int i = 0; i < indexes.length; i++) {
        row.update(i, file.values().get(indexes[i]));
      }
      if (test.mayMatch(row)) {
        kept.add(file);
      }
    }
    return only(kept);
  }

  /** Whether the paths prove that every row of these files passes. */
  boolean allPass(Predicate predicate) {
    Predicates predicates = new Predicates(pathSchema);
    Pruning pruning = new Pruning(predicates.implied(List.of(predicate)));
    return predicates.isExact(predicate)
        && files.stream().allMatch(file -> pruning.judge(file) == Verdict.ALL);
  }

  /** The column's place in a candidate's values; negative if it does not come from paths. */
  int pathIndex(String name) {
    return List.of(pathSchema.fieldNames()).indexOf(name);
  }

  List<ScanColumn> columns(StructType wanted) {
    Object[] defaults = ResolveDefaultColumns.getExistenceDefaultValues(wanted);
    List<ScanColumn> columns = new ArrayList<>();
    for (StructField field : wanted.fields()) {
      ScanColumn.Source source;
      if (pathIndex(field.name()) >= 0) {
        source = ScanColumn.Source.PATH;
      } else if (schema.getFieldIndex(field.name()).isDefined()) {
        source = ScanColumn.Source.FILE;
      } else {
        source = ScanColumn.Source.METADATA;
      }
      columns.add(new ScanColumn(field, source, defaults[columns.size()]));
    }
    return columns;
  }

  /** Whether both are the same files, taken as the same table. */
  boolean sameAs(Candidates other) {
    return schema.equals(other.schema)
        && pathSchema.equals(other.pathSchema)
        && files.equals(other.files);
  }

  /** For each column, its value in the file unless the file stores it. */
  List<@Nullable Object> constants(List<ScanColumn> columns, Candidate file) {
    List<@Nullable Object> constants = new ArrayList<>(columns.size());
    for (ScanColumn column : columns) {
      constants.add(
          switch (column.source()) {
            case PATH -> file.values().get(pathSchema.fieldIndex(column.field().name()));
            case FILE -> column.absent();
            case METADATA -> BoundFile.Varying.VALUE;
          });
    }
    return constants;
  }
}
