package dev.longbow.datasource.schema;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.format.FileColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Where some of a table's columns lie in a file. Files with the same columns can share one. */
public final class FileBinding {
  /**
   * A table's column in the file.
   *
   * @param stored what to ask the format for: the table's shape with the file's names and leaves
   */
  public record Bound(int index, DataType stored, DataType wanted) {
    /** The file's bounds as the table's. */
    public ColumnBounds convert(ColumnBounds bounds) {
      if (stored.equals(wanted)) {
        return bounds;
      }
      Object min = bounds.min();
      Object max = bounds.max();
      if (!Storage.isKey(wanted) || stored instanceof NullType || stored instanceof DateType) {
        // A date's bound need not fit a timestamp, and a collation orders otherwise.
        return new ColumnBounds(null, null, bounds.nullCount(), true, Trust.SKIP_ONLY);
      }
      return new ColumnBounds(
          min == null ? null : Widening.value(min, wanted),
          max == null ? null : Widening.value(max, wanted),
          bounds.nullCount(),
          bounds.mayHoldNaN() && Widening.isFloating(stored),
          bounds.trust());
    }
  }

  private final List<FileColumn> columns;
  private final String file;
  private final boolean caseSensitive;
  private final Names names;

  public FileBinding(List<FileColumn> columns, String file, boolean caseSensitive) {
    this.columns = columns;
    this.file = file;
    this.caseSensitive = caseSensitive;
    this.names = new Names(columns.stream().map(FileColumn::name).toList(), caseSensitive);
  }

  /**
   * Finds a column by name; null if the file lacks it.
   *
   * @throws IllegalArgumentException if it is there and cannot be read
   */
  public @Nullable Bound bind(StructField wanted) {
    int index = find(names, wanted.name());
    if (index == Names.ABSENT) {
      return null;
    }
    FileColumn column = columns.get(index);
    DataType type = column.type();
    if (type == null) {
      throw new IllegalArgumentException(
          String.format(
              "The column `%s` of %s cannot be read: Spark has no type for %s. Leave it out, with"
                  + " drop(...) or SELECT * EXCEPT (...), to read the others.",
              column.name(), file, column.storedType()));
    }
    DataType stored = shape(type, wanted.dataType());
    if (stored == null) {
      throw new ColumnConflict(wanted, file, type);
    }
    return new Bound(index, stored, wanted.dataType());
  }

  /** Whether the file has a column that {@link #bind} accepts. */
  public boolean holds(StructField wanted) {
    int index = names.find(wanted.name());
    DataType type = index < 0 ? null : columns.get(index).type();
    return type != null && shape(type, wanted.dataType()) != null;
  }

  private int find(Names among, String name) {
    int index = among.find(name);
    if (index == Names.AMBIGUOUS) {
      throw new IllegalArgumentException(
          "The name `" + name + "` matches more than one column or field of " + file);
    }
    return index;
  }

  private @Nullable DataType shape(DataType stored, DataType wanted) {
    if (stored instanceof ArrayType from && wanted instanceof ArrayType to) {
      DataType element = shape(from.elementType(), to.elementType());
      return element == null ? null : new ArrayType(element, true);
    }
    if (stored instanceof MapType from && wanted instanceof MapType to) {
      DataType key = shape(from.keyType(), to.keyType());
      DataType value = shape(from.valueType(), to.valueType());
      return key == null || value == null ? null : new MapType(key, value, true);
    }
    if (stored instanceof StructType from && wanted instanceof StructType to) {
      return shapeStruct(from, to);
    }
    return Widening.allows(stored, wanted) ? stored : null;
  }

  private @Nullable DataType shapeStruct(StructType stored, StructType wanted) {
    Names fieldNames = Names.of(stored, caseSensitive);
    List<StructField> fields = new ArrayList<>();
    for (StructField field : wanted.fields()) {
      int index = find(fieldNames, field.name());
      StructField own = index == Names.ABSENT ? field : stored.fields()[index];
      DataType type = shape(own.dataType(), field.dataType());
      if (type == null) {
        return null;
      }
      fields.add(DataTypes.createStructField(own.name(), type, true));
    }
    return new StructType(fields.toArray(StructField[]::new));
  }
}
