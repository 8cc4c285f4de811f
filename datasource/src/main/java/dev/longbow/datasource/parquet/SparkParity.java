package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.FileColumn;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Tells the files that this reader and Spark's own read alike. Spark widens some types, refuses
 * others and has its own rules for a missing field; all of that is left to it.
 *
 * @param gregorianByDefault whether Spark takes dates as they are where a file names no calendar
 */
public record SparkParity(boolean caseSensitive, boolean gregorianByDefault)
    implements Serializable {

  /** Whether both readers give the same rows when asked for these columns. */
  public boolean holds(ParquetLayout file, StructType wanted) {
    List<FileColumn> columns = file.columns();
    Map<String, List<Integer>> byName =
        IntStream.range(0, columns.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> Node.key(columns.get(i).name(), caseSensitive)));
    for (StructField field : wanted.fields()) {
      List<Integer> found = byName.getOrDefault(Node.key(field.name(), caseSensitive), List.of());
      boolean alike =
          switch (found.size()) {
            case 0 -> field.nullable();
            case 1 -> holds(file, file.node(found.get(0)), field.dataType());
            default -> false;
          };
      if (!alike) {
        return false;
      }
    }
    return true;
  }

  private boolean holds(ParquetLayout file, @Nullable Node node, DataType wanted) {
    if (node == null) {
      return false;
    }
    Leaf leaf = node.leaf();
    if (leaf != null) {
      return leaf.type().equals(wanted) && holds(file, leaf);
    }
    List<Node> children = node.children();
    if (wanted instanceof ArrayType array && node.type() instanceof ArrayType) {
      return holds(file, children.get(0), array.elementType());
    }
    if (wanted instanceof MapType map && node.type() instanceof MapType) {
      List<Node> entry = children.get(0).children();
      return holds(file, entry.get(0), map.keyType()) && holds(file, entry.get(1), map.valueType());
    }
    return wanted instanceof StructType struct
        && node.type() instanceof StructType
        && struct.size() > 0
        && Arrays.stream(struct.fields())
            .allMatch(
                field -> {
                  List<Node> found = Node.named(children, field.name(), caseSensitive);
                  return found.size() == 1 && holds(file, found.get(0), field.dataType());
                });
  }

  private boolean holds(ParquetLayout file, Leaf leaf) {
    DataType type = leaf.type();
    boolean known =
        switch (leaf.conversion()) {
          case SECONDS, NANOS, FLOAT16 -> false;
          case MILLIS -> !(type instanceof DayTimeIntervalType);
          case BYTES -> leaf.physical() == Type.BYTE_ARRAY || type instanceof BinaryType;
          default -> !(type instanceof NullType);
        };
    boolean dated = type instanceof DateType || type instanceof TimestampType;
    return known
        && (!dated || gregorianByDefault || file.namesCalendar())
        && IntStream.range(0, file.blockCount())
            .allMatch(block -> file.group(block).chunk(leaf).ordinary());
  }
}
