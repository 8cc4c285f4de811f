package dev.longbow.datasource.schema;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.FileColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Gathers files' columns into one schema, widening their types. */
final class SchemaMerger {
  private final boolean union;
  private final boolean caseSensitive;
  private final List<StructField> fields = new ArrayList<>();

  /** For each field, the file that gave it its present type. */
  private final List<String> origins = new ArrayList<>();

  private final Set<List<FileColumn>> seen = new HashSet<>();

  /**
   * Starts with no columns.
   *
   * @param union whether later files add columns and fields, and conflicts are errors at once;
   *     otherwise they only widen the first file's, and a conflict is left for a scan of it to find
   */
  SchemaMerger(boolean union, boolean caseSensitive) {
    this.union = union;
    this.caseSensitive = caseSensitive;
  }

  void add(String file, List<FileColumn> columns) {
    if (!seen.add(columns)) {
      return;
    }
    boolean adds = union || fields.isEmpty();
    Names known = new Names(fields.stream().map(StructField::name).toList(), caseSensitive);
    Set<String> added = new HashSet<>();
    for (FileColumn column : columns) {
      int index = known.find(column.name());
      if (index >= 0) {
        widen(index, file, column.type());
      } else if (adds && index == Names.ABSENT && added.add(column.name())) {
        fields.add(field(column));
        origins.add(file);
      }
    }
  }

  /** A column without a Spark type stands in the schema as void, so that asking for it says why. */
  private static StructField field(FileColumn column) {
    DataType type = column.type();
    return type == null
        ? DataTypes.createStructField(column.name(), DataTypes.NullType, true)
            .withComment("Cannot be read: Spark has no type for " + column.storedType())
        : DataTypes.createStructField(column.name(), type.asNullable(), true);
  }

  private void widen(int index, String file, @Nullable DataType type) {
    StructField field = fields.get(index);
    DataType wider = type == null ? field.dataType() : merge(field.dataType(), type.asNullable());
    if (wider == null && type != null && union) {
      throw new IllegalArgumentException(
          String.format(
              "The column `%s` is %s in %s, but %s in %s, and no type holds the values of both.",
              field.name(),
              field.dataType().catalogString(),
              origins.get(index),
              type.catalogString(),
              file));
    }
    if (wider != null && !wider.equals(field.dataType())) {
      fields.set(index, DataTypes.createStructField(field.name(), wider, true));
      origins.set(index, file);
    }
  }

  private @Nullable DataType merge(DataType known, DataType other) {
    if (known instanceof ArrayType left && other instanceof ArrayType right) {
      DataType element = merge(left.elementType(), right.elementType());
      return element == null ? null : new ArrayType(element, true);
    }
    if (known instanceof MapType left && other instanceof MapType right) {
      DataType key = merge(left.keyType(), right.keyType());
      DataType value = merge(left.valueType(), right.valueType());
      return key == null || value == null ? null : new MapType(key, value, true);
    }
    if (known instanceof StructType left && other instanceof StructType right) {
      return mergeStructs(left, right);
    }
    return Widening.common(known, other);
  }

  private @Nullable DataType mergeStructs(StructType known, StructType other) {
    List<StructField> merged = new ArrayList<>(List.of(known.fields()));
    Names names = Names.of(known, caseSensitive);
    for (StructField field : other.fields()) {
      int index = names.find(field.name());
      if (index >= 0) {
        DataType type = merge(merged.get(index).dataType(), field.dataType());
        if (type == null) {
          return null;
        }
        merged.set(index, DataTypes.createStructField(merged.get(index).name(), type, true));
      } else if (union && index == Names.ABSENT) {
        merged.add(field);
      }
    }
    return new StructType(merged.toArray(StructField[]::new));
  }

  boolean isEmpty() {
    return seen.isEmpty();
  }

  /** Whether some type is unknown because the files so far hold only nulls there. */
  boolean hasUntypedNulls() {
    return fields.stream().anyMatch(f -> f.getComment().isEmpty() && holdsVoid(f.dataType()));
  }

  private static boolean holdsVoid(DataType type) {
    return type instanceof NullType
        || Storage.childTypes(type).stream().anyMatch(SchemaMerger::holdsVoid);
  }

  List<StructField> fields() {
    return fields;
  }
}
