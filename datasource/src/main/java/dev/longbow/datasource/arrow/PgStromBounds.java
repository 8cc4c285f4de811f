package dev.longbow.datasource.arrow;

import dev.longbow.datasource.arrow.ArrowField.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bounds that PG-Strom's tools write, in both their forms, as far as they can be believed. */
final class PgStromBounds {
  /** Field metadata: one token per batch, separated by commas. */
  static final String MIN_LIST = "min_values";

  static final String MAX_LIST = "max_values";

  /** Batch metadata: the field's name follows; the value is "min,max". */
  static final String KEY_PREFIX = "min_max_stats.";

  private static final String INDEX_HINT = "; `longbow index` computes true ones";
  private static final String FAULTY = "unused: PG-Strom's bounds are not reliable for this type";

  /** Inclusive Catalyst values. */
  record Span(Object min, Object max) {}

  private final List<ArrowField> fields;
  private final boolean copyOfOurs;
  private final String[] origins;

  /** A name that two columns share maps to no column. */
  private final Map<String, Integer> columnsByKey = new HashMap<>();

  private final Map<Long, Span> spans = new HashMap<>();
  private final Map<Integer, Map<String, String>> unreadLists = new HashMap<>();
  private long listBytes;

  PgStromBounds(ArrowSchema schema) {
    fields = schema.fields();
    copyOfOurs = schema.metadata().containsKey(FooterCatalog.VERSION_KEY);
    origins = new String[fields.size()];
    for (int column = 0; column < origins.length; column++) {
      columnsByKey.merge(KEY_PREFIX + fields.get(column).name(), column, (first, second) -> -1);
      Map<String, String> metadata = schema.fieldMetadata().get(column);
      if (copyOfOurs) {
        origins[column] = "unused: the file was changed after Longbow wrote it" + INDEX_HINT;
      } else if (!hasList(metadata)) {
        origins[column] = "null counts only: the file has no min/max" + INDEX_HINT;
      } else if (!isReliable(fields.get(column))) {
        origins[column] = FAULTY + INDEX_HINT;
      } else {
        origins[column] =
            "unused: min_values/max_values were written ahead of the data, so may be copied from"
                + " another file"
                + INDEX_HINT;
        unreadLists.put(column, metadata);
        listBytes += metadata.values().stream().mapToLong(String::length).sum();
      }
    }
  }

  private static boolean hasList(Map<String, String> metadata) {
    return !metadata.getOrDefault(MIN_LIST, "").isEmpty()
        || !metadata.getOrDefault(MAX_LIST, "").isEmpty();
  }

  private static boolean isReliable(ArrowField field) {
    Kind kind = field.kind();
    return field.type() != null
        && (kind == Kind.SIGNED
            || kind == Kind.UNSIGNED
            || kind == Kind.DECIMAL
            || (kind == Kind.FLOAT && field.width() > 2));
  }

  boolean hasLists() {
    return !unreadLists.isEmpty();
  }

  /** Takes the footer's lists that the file's leading schema does not have too. */
  void useLists(@Nullable ArrowSchema leading, int batches) {
    if (leading != null && leading.fields().size() == fields.size()) {
      unreadLists.forEach(
          (column, metadata) -> {
            if (!hasList(leading.fieldMetadata().get(column))) {
              useList(column, metadata, batches);
            }
          });
    }
    unreadLists.clear();
    listBytes = 0;
  }

  private void useList(int column, Map<String, String> metadata, int batches) {
    String[] mins = metadata.getOrDefault(MIN_LIST, "").split(",", batches + 1);
    String[] maxes = metadata.getOrDefault(MAX_LIST, "").split(",", batches + 1);
    if (mins.length != batches || maxes.length != batches) {
      origins[column] = "unused: min_values/max_values do not match the batches" + INDEX_HINT;
      return;
    }
    origins[column] = "PG-Strom's min_values/max_values in the footer";
    for (int batch = 0; batch < batches; batch++) {
      put(batch, column, PgStromTokens.ofList(fields.get(column), mins[batch], maxes[batch]));
    }
  }

  void useKeys(int batch, Map<String, String> metadata) {
    metadata.forEach(
        (key, value) -> {
          int column = columnsByKey.getOrDefault(key, -1);
          int comma = value.indexOf(',');
          if (copyOfOurs || column < 0 || comma < 0 || find(batch, column) != null) {
            return;
          }
          ArrowField field = fields.get(column);
          if (isReliable(field)) {
            origins[column] = "PG-Strom's min_max_stats of each batch";
            String min = value.substring(0, comma);
            put(batch, column, PgStromTokens.ofKey(field, min, value.substring(comma + 1)));
          } else {
            origins[column] = FAULTY + INDEX_HINT;
          }
        });
  }

  private void put(int batch, int column, @Nullable Span span) {
    if (span != null) {
      spans.put((long) batch * fields.size() + column, span);
    }
  }

  @Nullable Span find(int batch, int column) {
    return spans.get((long) batch * fields.size() + column);
  }

  String origin(int column) {
    return origins[column];
  }

  long retainedBytes() {
    return 160L * spans.size() + 120L * fields.size() + listBytes;
  }
}
