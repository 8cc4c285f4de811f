package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.parquet.LeafTypes.Mapping;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Types that Parquet cannot express and that Spark and Arrow therefore note in the footer:
 * intervals, durations, collations and variants. A note that cannot be read, or does not fit the
 * column, is passed over, since tools copy notes into files of another shape.
 */
final class StoredSchemas {
  private static final Logger LOG = LoggerFactory.getLogger(StoredSchemas.class);
  private static final Mapping NOTHING = new Mapping(DataTypes.NullType, Conversion.INT32);

  /** For each top-level column, what was noted of each of its leaves. */
  private final Map<String, List<Mapping>> notes = new HashMap<>();

  /** Bounds the walk, since a damaged flatbuffer can hold cycles. */
  private int fieldsLeft;

  StoredSchemas(Origin origin, int elements) {
    fieldsLeft = 2 * elements;
    String spark = origin.properties().get("org.apache.spark.sql.parquet.row.metadata");
    String arrow = origin.properties().get("ARROW:schema");
    try {
      if (arrow != null) {
        readArrow(Base64.getDecoder().decode(arrow));
      }
      if (spark != null
          && Stream.of("interval", "COLLATION", "variant").anyMatch(spark::contains)) {
        for (StructField field : ((StructType) DataType.fromJson(spark)).fields()) {
          List<Mapping> leaves = new ArrayList<>();
          collect(field.dataType(), leaves);
          notes.put(field.name(), leaves);
        }
      }
    } catch (Exception e) {
      LOG.debug("Passing over an unreadable schema in a Parquet footer", e);
    }
  }

  /** The mapping of a column's leaf once the notes are heeded; null for a part of a variant. */
  @Nullable Mapping refine(String column, int leaf, int leaves, Mapping stored) {
    List<Mapping> noted = notes.get(column);
    if (noted == null || noted.size() != leaves) {
      return stored;
    }
    Mapping note = noted.get(leaf);
    DataType type = note.type();
    if (type instanceof VariantType && stored.type() instanceof BinaryType) {
      return null;
    }
    boolean fits =
        switch (stored.conversion()) {
          case INT32 ->
              stored.type() instanceof IntegerType && type instanceof YearMonthIntervalType;
          case INT64 -> stored.type() instanceof LongType && type instanceof DayTimeIntervalType;
          case BYTES -> stored.type() instanceof StringType && isCollated(type);
          default -> false;
        };
    return fits ? note : stored;
  }

  private static boolean isCollated(DataType type) {
    return type instanceof StringType string && !string.isUTF8BinaryCollation();
  }

  private static void collect(DataType type, List<Mapping> leaves) {
    List<DataType> children = Storage.childTypes(type);
    if (type instanceof UserDefinedType<?> custom) {
      collect(custom.sqlType(), leaves);
    } else if (type instanceof VariantType) {
      leaves.addAll(Collections.nCopies(2, new Mapping(type, Conversion.BYTES)));
    } else if (type instanceof YearMonthIntervalType) {
      leaves.add(new Mapping(type, Conversion.INT32));
    } else if (type instanceof DayTimeIntervalType) {
      leaves.add(new Mapping(type, Conversion.INT64));
    } else if (children.isEmpty()) {
      leaves.add(isCollated(type) ? new Mapping(type, Conversion.BYTES) : NOTHING);
    } else {
      children.forEach(child -> collect(child, leaves));
    }
  }

  private void readArrow(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.getInt(0) == -1 ? 8 : 4);
    Message message = Message.getRootAsMessage(buffer.slice());
    Damage.unless(message.headerType() == MessageHeader.Schema, "it is no schema");
    Schema schema = (Schema) message.header(new Schema());
    for (int i = 0; i < schema.fieldsLength(); i++) {
      List<Mapping> leaves = new ArrayList<>();
      collect(schema.fields(i), 0, leaves);
      if (leaves.stream().anyMatch(leaf -> !leaf.equals(NOTHING))) {
        ByteBuffer name = schema.fields(i).nameAsByteBuffer();
        notes.put(StandardCharsets.UTF_8.decode(name).toString(), leaves);
      }
    }
  }

  private void collect(Field field, int depth, List<Mapping> leaves) {
    Damage.unless(--fieldsLeft >= 0 && depth <= SchemaParser.MAX_DEPTH, "it is too large");
    if (field.typeType() == Type.Duration) {
      Conversion unit =
          switch (((Duration) field.type(new Duration())).unit()) {
            case TimeUnit.SECOND -> Conversion.SECONDS;
            case TimeUnit.MILLISECOND -> Conversion.MILLIS;
            case TimeUnit.NANOSECOND -> Conversion.NANOS;
            default -> Conversion.INT64;
          };
      leaves.add(new Mapping(DataTypes.createDayTimeIntervalType(), unit));
    } else if (field.childrenLength() == 0) {
      leaves.add(NOTHING);
    } else {
      for (int i = 0; i < field.childrenLength(); i++) {
        collect(field.children(i), depth + 1, leaves);
      }
    }
  }
}
