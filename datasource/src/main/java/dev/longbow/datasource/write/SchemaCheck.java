package dev.longbow.datasource.write;

import dev.longbow.datasource.listing.Footers;
import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Refuses rows whose columns conflict with those of the files that they will lie beside. */
final class SchemaCheck {
  private SchemaCheck() {}

  static void againstFiles(Destination destination) {
    TableFiles table =
        TableFiles.list(new ReadOptions(destination.options().all().asCaseSensitiveMap()));
    if (table.files().stream().allMatch(f -> Footers.read(table, List.of(f)).files().isEmpty())) {
      return;
    }
    StructType existing = TableSchema.infer(table);
    StructType adding = destination.schema();
    List<String> conflicts = new ArrayList<>();
    boolean mayDiffer = destination.options().mergeSchema();
    for (StructField field : destination.storedSchema().fields()) {
      int ordinal = ColumnNames.find(existing, field.name());
      if (ordinal >= 0) {
        DataType held = StoredTypes.of(existing.fields()[ordinal].dataType());
        DataType given = StoredTypes.of(field.dataType());
        if (!DataTypeUtils.sameType(held, given) && !(held instanceof NullType)) {
          conflicts.add(
              "'%s' is %s in the files but %s in the new rows (cast it)"
                  .formatted(field.name(), held.catalogString(), given.catalogString()));
        }
      } else if (!mayDiffer) {
        conflicts.add("the files lack '" + field.name() + "' (mergeSchema allows that)");
      }
    }
    for (String name : existing.fieldNames()) {
      if (!mayDiffer && ColumnNames.find(adding, name) < 0) {
        conflicts.add("the new rows lack '" + name + "' (mergeSchema allows that)");
      }
    }
    if (!conflicts.isEmpty()) {
      throw new IllegalArgumentException(
          "Cannot add to " + destination.root() + ": " + String.join("; ", conflicts));
    }
  }
}
