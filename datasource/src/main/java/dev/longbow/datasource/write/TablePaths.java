package dev.longbow.datasource.write;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.listing.KeyDirectories;
import dev.longbow.datasource.listing.ListedFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Puts column values into files' paths, and finds them there again. A partition is the texts of the
 * path columns: first those of {@code key=value} directories, escaped, then the pattern's captures.
 */
final class TablePaths implements Serializable {
  private final StructType schema;
  private final String timeZone;
  private final @Nullable PatternNames pattern;
  private final List<String> keys = new ArrayList<>();
  private final List<Integer> ordinals = new ArrayList<>();

  TablePaths(
      StructType schema, List<String> partitionColumns, @Nullable String pattern, String timeZone) {
    this.schema = schema;
    this.timeZone = timeZone;
    this.pattern = pattern == null ? null : new PatternNames(pattern);
    List<Integer> captures =
        this.pattern == null
            ? List.of()
            : ColumnNames.resolve("The pattern", schema, this.pattern.captures());
    for (int ordinal : ColumnNames.resolve("partitionBy", schema, partitionColumns)) {
      if (!captures.contains(ordinal)) {
        keys.add(schema.fields()[ordinal].name());
        ordinals.add(ordinal);
      }
    }
    if (!keys.isEmpty() && spansDirectories()) {
      throw new IllegalArgumentException(
          "The pattern '%s' gives whole paths, so it must capture the partition columns %s"
              .formatted(pattern, keys));
    }
    ordinals.addAll(captures);
    for (int ordinal : ordinals) {
      StructField field = schema.fields()[ordinal];
      if (!(field.dataType() instanceof AtomicType) || !Storage.holds(field.dataType())) {
        throw new IllegalArgumentException(
            "The column '%s' is of type %s, which cannot stand in a path"
                .formatted(field.name(), field.dataType().catalogString()));
      }
    }
  }

  /** The path columns' positions in the schema. */
  List<Integer> ordinals() {
    return ordinals;
  }

  /** Whether a partition has room for just one file. */
  boolean hasFixedNames() {
    return pattern != null && !pattern.hasWildcard();
  }

  private boolean spansDirectories() {
    return pattern != null && pattern.spansDirectories();
  }

  /** Whether a file counts as the table's: without a pattern, as in Spark, every one does. */
  boolean covers(String path, boolean recursive) {
    if (pattern == null) {
      return true;
    }
    String directory = path.substring(0, path.lastIndexOf('/') + 1);
    boolean isRead =
        recursive || spansDirectories() || directory.isEmpty() || directory.contains("=");
    return isRead && pattern.match(path).isPresent();
  }

  /** The partition of a row that holds just the path columns. */
  List<String> partitionOf(InternalRow values) {
    return IntStream.range(0, ordinals.size())
        .mapToObj(i -> textOf(i, values.isNullAt(i) ? null : values.get(i, typeOf(i))))
        .toList();
  }

  /** The text of one path column's Catalyst value. */
  String textOf(int position, @Nullable Object value) {
    UTF8String text = (UTF8String) cast(value, typeOf(position), DataTypes.StringType);
    if (pattern == null || position < keys.size()) {
      if (text != null && !text.isValid()) {
        throw new IllegalArgumentException(
            "A value of the partition column '" + keys.get(position) + "' is not valid UTF-8");
      }
      return ExternalCatalogUtils.getPartitionValueString(text == null ? null : text.toString());
    }
    if (text == null || !text.isValid() || !Objects.deepEquals(value, parse(position, text))) {
      throw pattern.refusal(
          List.of(String.valueOf(text)), "no text reads back as that value of " + nameOf(position));
    }
    return text.toString();
  }

  /**
   * The path of a new file, below the table's directory.
   *
   * @param unique what no other file's name holds
   */
  String pathOf(List<String> partition, String unique, String extension) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      String key = ExternalCatalogUtils.escapePathName(keys.get(i));
      path.append(key.startsWith(".") ? "%2E" + key.substring(1) : key);
      path.append('=').append(partition.get(i)).append('/');
    }
    return path
        + (pattern == null
            ? "part-" + unique + extension
            : pattern.nameOf(partition.subList(keys.size(), partition.size()), unique));
  }

  /**
   * The partition of a file that the table covers, spelt as a new file's would be; empty for a
   * sidecar that lies outside all partitions.
   *
   * @throws IllegalArgumentException if the file is laid out otherwise
   */
  Optional<List<String>> partitionOf(ListedFile file) {
    KeyDirectories found = KeyDirectories.parse(spansDirectories() ? "" : file.directory());
    boolean sameKeys =
        found.keys().size() == keys.size()
            && IntStream.range(0, keys.size())
                .allMatch(i -> ColumnNames.same(keys.get(i), found.keys().get(i)));
    if (!sameKeys) {
      if (pattern == null && !file.claimsToBeData()) {
        return Optional.empty();
      }
      throw new IllegalArgumentException(
          "%s is partitioned by %s, but the new rows by %s"
              .formatted(file.file().path(), found.keys(), keys));
    }
    List<@Nullable String> texts = new ArrayList<>(found.values());
    if (pattern != null) {
      texts.addAll(pattern.match(file.below()).orElseThrow());
    }
    List<String> partition = new ArrayList<>();
    for (String text : texts) {
      int position = partition.size();
      Object value = text == null ? null : parse(position, UTF8String.fromString(text));
      if (text != null && value == null) {
        throw new IllegalArgumentException(
            "%s gives '%s' the value '%s', but in the new rows it is of type %s"
                .formatted(
                    file.file().path(), nameOf(position), text, typeOf(position).catalogString()));
      }
      partition.add(textOf(position, value));
    }
    return Optional.of(partition);
  }

  private @Nullable Object parse(int position, UTF8String text) {
    return cast(text, DataTypes.StringType, typeOf(position));
  }

  private @Nullable Object cast(@Nullable Object value, DataType from, DataType to) {
    return new Cast(new Literal(value, from), to, Option.apply(timeZone), EvalMode.TRY())
        .eval(null);
  }

  private String nameOf(int position) {
    return schema.apply(ordinals.get(position)).name();
  }

  private DataType typeOf(int position) {
    return StoredTypes.of(schema.apply(ordinals.get(position)).dataType());
  }
}
