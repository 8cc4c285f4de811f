package dev.longbow.it.parquet;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Catalyst values as text that tells any two different values apart. */
final class Cells {
  private Cells() {}

  /** A query's rows in the order in which Spark yields them. */
  static List<List<String>> of(Dataset<Row> query) {
    List<List<String>> rows = new ArrayList<>();
    for (InternalRow row : query.queryExecution().executedPlan().executeCollect()) {
      rows.add(fields(row, query.schema()));
    }
    return rows;
  }

  static String of(@Nullable Object value, DataType type) {
    if (value == null) {
      return "null";
    }
    if (type instanceof StructType struct) {
      return fields((InternalRow) value, struct).toString();
    }
    if (type instanceof ArrayType array) {
      return items((ArrayData) value, array.elementType());
    }
    if (type instanceof MapType map) {
      MapData entries = (MapData) value;
      return items(entries.keyArray(), map.keyType())
          + items(entries.valueArray(), map.valueType());
    }
    return "'" + (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
  }

  private static List<String> fields(InternalRow row, StructType type) {
    return IntStream.range(0, type.size())
        .mapToObj(field -> at(row, field, type.fields()[field].dataType()))
        .toList();
  }

  private static String items(ArrayData array, DataType type) {
    return IntStream.range(0, array.numElements())
        .mapToObj(item -> at(array, item, type))
        .toList()
        .toString();
  }

  private static String at(SpecializedGetters values, int ordinal, DataType type) {
    return of(values.isNullAt(ordinal) ? null : values.get(ordinal, type), type);
  }
}
