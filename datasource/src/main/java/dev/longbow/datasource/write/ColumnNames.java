package dev.longbow.datasource.write;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.SchemaUtils;

/** Column names as options give them, matched under Spark's case rule. */
final class ColumnNames {
  private static final Pattern ITEM =
      Pattern.compile("\\s*+(?:`((?:[^`]|``)++)`\\s*|([^,`]++))(,|\\z)");

  private ColumnNames() {}

  /** Splits at commas; a name that holds one stands in backticks. */
  static List<String> parse(String option, String list) {
    List<String> names = new ArrayList<>();
    Matcher item = ITEM.matcher(list);
    while (item.lookingAt()) {
      names.add(item.group(1) == null ? item.group(2).strip() : item.group(1).replace("``", "`"));
      if (item.group(3).isEmpty()) {
        return names;
      }
      item.region(item.end(), list.length());
    }
    throw new IllegalArgumentException(
        option + " needs column names with commas between them, not '" + list + "'");
  }

  static boolean same(String left, String right) {
    return SQLConf.get().caseSensitiveAnalysis()
        ? left.equals(right)
        : left.equalsIgnoreCase(right);
  }

  static void checkDistinct(StructType schema) {
    SchemaUtils.checkSchemaColumnNameDuplication(schema, SQLConf.get().caseSensitiveAnalysis());
  }

  /** The column's position, or -1. */
  static int find(StructType schema, String name) {
    String[] names = schema.fieldNames();
    return IntStream.range(0, names.length).filter(i -> same(names[i], name)).findAny().orElse(-1);
  }

  /** The positions of columns that {@code option} names, each of which must exist. */
  static List<Integer> resolve(String option, StructType schema, List<String> names) {
    List<Integer> ordinals = new ArrayList<>();
    for (String name : names) {
      int ordinal = find(schema, name);
      if (ordinal < 0) {
        throw new IllegalArgumentException(
            "%s names the column '%s', but the columns are %s"
                .formatted(option, name, String.join(", ", schema.fieldNames())));
      }
      if (ordinals.contains(ordinal)) {
        throw new IllegalArgumentException(option + " names the column '" + name + "' twice");
      }
      ordinals.add(ordinal);
    }
    return ordinals;
  }
}
