package dev.longbow.datasource.listing;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Turns the texts of one path column into values of one type. For one thread. */
public final class PathValues {
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+([eE][-+]?\\d+)?)?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?)?");

  private final int index;
  private final String name;
  private final DataType type;
  private final Cast cast;
  private final Map<String, Object> parsed = new HashMap<>();

  /** For the path column at that index of the table's. */
  public PathValues(TableFiles table, int index, DataType type) {
    this.index = index;
    this.name = table.pathColumns().get(index).name();
    this.type = type;
    this.cast =
        new Cast(
            new BoundReference(0, DataTypes.StringType, false),
            type,
            Option.apply(table.options().timeZone()),
            EvalMode.TRY());
  }

  /** The narrowest type that holds the column's value in every file. */
  public static DataType inferType(TableFiles table, int index) {
    PathColumn.Origin origin = table.pathColumns().get(index).origin();
    if (origin == PathColumn.Origin.NUMBER_CAPTURE) {
      return DataTypes.LongType;
    }
    Set<String> texts = new HashSet<>();
    for (ListedFile file : table.files()) {
      String text = file.pathTexts().get(index);
      if (text != null) {
        texts.add(text);
      }
    }
    if (origin == PathColumn.Origin.TEXT_CAPTURE
        || texts.isEmpty()
        || !table.options().conf().partitionColumnTypeInferenceEnabled()) {
      return DataTypes.StringType;
    }
    for (DataType candidate : candidates(texts, table.options())) {
      PathValues values = new PathValues(table, index, candidate);
      if (texts.stream().allMatch(text -> values.parse(text) != null)) {
        return candidate;
      }
    }
    return DataTypes.StringType;
  }

  private static List<DataType> candidates(Set<String> texts, ReadOptions options) {
    int longest = texts.stream().mapToInt(String::length).max().orElseThrow();
    if (texts.stream().allMatch(INTEGER.asMatchPredicate())) {
      DataType decimal = DataTypes.createDecimalType(Math.min(longest, 38), 0);
      return List.of(DataTypes.IntegerType, DataTypes.LongType, decimal);
    }
    if (texts.stream().allMatch(NUMBER.asMatchPredicate())) {
      return List.of(DataTypes.DoubleType);
    }
    if (texts.stream().allMatch(DATE.asMatchPredicate())) {
      return List.of(DataTypes.DateType);
    }
    return texts.stream().allMatch(TIME.asMatchPredicate())
        ? List.of(options.conf().timestampType())
        : List.of();
  }

  /** The column's Catalyst value in a file. */
  public @Nullable Object of(ListedFile file) {
    String text = file.pathTexts().get(index);
    if (text == null) {
      return null;
    }
    Object value = parsed.computeIfAbsent(text, this::parse);
    if (value == null) {
      throw new IllegalArgumentException(
          String.format(
              "The path %s gives the column `%s` the value '%s', which is not of type %s",
              file.file().path(), name, text, type.simpleString()));
    }
    return value;
  }

  private @Nullable Object parse(String text) {
    return cast.eval(new GenericInternalRow(new Object[] {UTF8String.fromString(text)}));
  }
}
