package dev.longbow.datasource.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/** Finds names under Spark's case rule. The very same spelling wins over the others. */
public final class Names {
  public static final int ABSENT = -1;
  public static final int AMBIGUOUS = -2;

  private final boolean caseSensitive;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> folded = new HashMap<>();

  public Names(List<String> names, boolean caseSensitive) {
    this.caseSensitive = caseSensitive;
    for (int i = 0; i < names.size(); i++) {
      exact.merge(names.get(i), i, (first, second) -> AMBIGUOUS);
      folded.merge(names.get(i).toLowerCase(Locale.ROOT), i, (first, second) -> AMBIGUOUS);
    }
  }

  public static Names of(StructType struct, boolean caseSensitive) {
    return new Names(List.of(struct.fieldNames()), caseSensitive);
  }

  /** The name's position, {@link #ABSENT} or {@link #AMBIGUOUS}. */
  public int find(String name) {
    Integer found = exact.get(name);
    if (found != null) {
      return found;
    }
    return caseSensitive ? ABSENT : folded.getOrDefault(name.toLowerCase(Locale.ROOT), ABSENT);
  }
}
