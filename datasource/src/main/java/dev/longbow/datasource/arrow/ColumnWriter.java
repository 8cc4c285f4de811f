package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.ColumnBounds;
import java.io.IOException;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** One column of a file that is being written: its waiting rows, its bounds and its dictionary. */
final class ColumnWriter {
  private final StructField column;
  private final long dictionaryId;
  private final @Nullable DictionaryEncoder dictionary;
  private final VectorBuilder waiting;
  private final BoundsCollector collector;
  private final Scratch scratch = new Scratch();
  private final StringJoiner mins = new StringJoiner(",");
  private final StringJoiner maxes = new StringJoiner(",");

  ColumnWriter(StructField column, long dictionaryId) {
    this.column = column;
    this.dictionaryId = dictionaryId;
    this.dictionary =
        dictionaryId == ArrowTypes.NO_DICTIONARY ? null : new DictionaryEncoder(column);
    this.waiting = new VectorBuilder(column.dataType());
    this.collector = new BoundsCollector(column.dataType());
  }

  void append(Vector vector, int start, int count) {
    waiting.append(vector, start, count);
  }

  /** Moves the waiting rows into a body, and their bounds into the catalog and the batch's keys. */
  void flush(BatchBody body, FooterCatalog.Builder catalog, Map<String, String> keys)
      throws IOException {
    DataType type = column.dataType();
    Vector values = waiting.build();
    collector.add(values);
    ColumnBounds bounds = collector.finish();
    long before = body.decodedBytes();
    new VectorEncoder(body)
        .encode(dictionary == null ? values : dictionary.encode((BytesVector) values), scratch);
    long decoded =
        dictionary == null ? body.decodedBytes() - before : VectorSize.of(values, 0, values.size());
    catalog.addColumn(type, decoded, bounds);
    if (PgStromTokens.hasLists(type)) {
      mins.add(PgStromTokens.toList(bounds, bounds.min()));
      maxes.add(PgStromTokens.toList(bounds, bounds.max()));
    }
    String key = dictionary == null ? PgStromTokens.toKey(type, bounds) : null;
    if (key != null) {
      keys.put(PgStromBounds.KEY_PREFIX + column.name(), key);
    }
    waiting.clear();
  }

  /** Null for a plain column. */
  @Nullable Vector dictionary() {
    return dictionary == null ? null : dictionary.entries();
  }

  /** Has PG-Strom's lists once there are batches, so that they stand in the footer only. */
  Field field() {
    Map<String, String> lists =
        mins.length() == 0
            ? Map.of()
            : Map.of(
                PgStromBounds.MIN_LIST, mins.toString(), PgStromBounds.MAX_LIST, maxes.toString());
    return ArrowTypes.column(column, dictionaryId, lists);
  }
}
