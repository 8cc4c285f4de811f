package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Structs. Only the fields asked for are read; those that the file lacks are null. */
final class StructReader extends ColumnReader {
  private static final int ABSENT = -1;

  private final List<ColumnReader> readers = new ArrayList<>();
  private final Map<Integer, Constant> absent = new HashMap<>();

  private StructReader(Spec spec, IntUnaryOperator storedIndex) {
    super(spec);
    int[] firstNodes = ArrowField.firstNodes(field.children());
    StructField[] wanted = ((StructType) type).fields();
    for (int i = 0; i < wanted.length; i++) {
      int index = storedIndex.applyAsInt(i);
      if (index == ABSENT) {
        absent.put(i, new Constant(wanted[i].dataType(), null));
      } else {
        ArrowField child = field.children().get(index);
        readers.add(adopt(input.reader(child, node + 1 + firstNodes[index], wanted[i].dataType())));
      }
    }
  }

  /** For a map's entries, whose names are the writer's choice. */
  static StructReader byPosition(Spec spec) {
    return new StructReader(spec, i -> i);
  }

  static StructReader byName(Spec spec) {
    List<String> stored = spec.field().children().stream().map(ArrowField::name).toList();
    List<String> wanted = List.of(((StructType) spec.type()).fieldNames());
    if (stored.equals(wanted)) {
      return byPosition(spec);
    }
    boolean exact = spec.input().session().caseSensitive();
    UnaryOperator<String> fold = name -> exact ? name : name.toLowerCase(Locale.ROOT);
    Map<String, List<Integer>> indexes =
        IntStream.range(0, stored.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> fold.apply(stored.get(i))));
    return new StructReader(
        spec,
        i -> {
          List<Integer> found = indexes.getOrDefault(fold.apply(wanted.get(i)), List.of(ABSENT));
          if (found.size() > 1) {
            throw new IllegalArgumentException(
                spec.input().describe("more than one field is named '" + wanted.get(i) + "'"));
          }
          return found.get(0);
        });
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int size = readers.size() + absent.size();
    List<Vector> fields = new ArrayList<>(size);
    int next = 0;
    for (int i = 0; i < size; i++) {
      Constant missing = absent.get(i);
      if (missing == null) {
        fields.add(readers.get(next++).read(rows, nulls, into.child(i)));
      } else {
        int[] zeros = temporary.ints(rows.count());
        fields.add(missing.repeat(1).take(zeros, rows.count(), into.child(i)));
      }
    }
    return new StructVector(type, rows.count(), fields, nulls);
  }

  @Override
  double weighContents(long first, long count) throws IOException {
    double total = 8.0 * count * absent.size();
    for (ColumnReader reader : readers) {
      total += reader.weigh(first, count);
    }
    return total;
  }
}
