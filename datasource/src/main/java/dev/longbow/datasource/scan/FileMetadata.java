package dev.longbow.datasource.scan;

import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.io.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The hidden {@code _metadata} column, with the fields that Spark's Parquet source gives it. */
final class FileMetadata {
  private static final String ROW_INDEX = "row_index";

  static final MetadataColumn COLUMN =
      new Column(
          "_metadata",
          new StructType()
              .add("file_path", DataTypes.StringType, false)
              .add("file_name", DataTypes.StringType, false)
              .add("file_size", DataTypes.LongType, false)
              .add("file_block_start", DataTypes.LongType, false)
              .add("file_block_length", DataTypes.LongType, false)
              .add("file_modification_time", DataTypes.TimestampType, false)
              .add(ROW_INDEX, DataTypes.LongType, false),
          false);

  private record Column(String name, DataType dataType, boolean isNullable)
      implements MetadataColumn {}

  private final StructType type;
  private final List<Constant> constants = new ArrayList<>();
  private final Scratch scratch = new Scratch();

  /** For those of the fields that a query asks for. */
  FileMetadata(StructType type, DataFile file) {
    this.type = type;
    for (StructField field : type.fields()) {
      constants.add(new Constant(field.dataType(), value(field.name(), file)));
    }
  }

  private static Object value(String field, DataFile file) {
    String url = new Path(file.path()).toUri().toString();
    return switch (field) {
      case "file_path" -> UTF8String.fromString(url);
      case "file_name" -> UTF8String.fromString(url.substring(url.lastIndexOf('/') + 1));
      case "file_size", "file_block_length" -> file.length();
      case "file_modification_time" -> TimeUnit.MILLISECONDS.toMicros(file.modified());
      default -> 0L;
    };
  }

  /** As {@code input_file_name()} shows it, where a local file has an empty authority. */
  static String inputFileName(DataFile file) {
    return file.isLocal()
        ? "file://" + file.hadoopPath().toUri().getRawPath()
        : file.hadoopPath().toUri().toString();
  }

  Vector vector(long firstRow, int rows) {
    List<Vector> fields = new ArrayList<>();
    for (StructField field : type.fields()) {
      if (field.name().equals(ROW_INDEX)) {
        long[] indexes = scratch.longs(rows);
        for (int row = 0; row < rows; row++) {
          indexes[row] = firstRow + row;
        }
        fields.add(new LongVector(field.dataType(), rows, indexes, null));
      } else {
        fields.add(constants.get(fields.size()).repeat(rows));
      }
    }
    return new StructVector(type, rows, fields, null);
  }
}
