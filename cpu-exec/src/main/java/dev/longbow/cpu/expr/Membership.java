package dev.longbow.cpu.expr;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.keys.KeyLookup;
import dev.longbow.cpu.view.Needle;
import dev.longbow.cpu.view.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Tests whether a value is one of some literals. */
final class Membership {
  private static final int MAX_COMPARED = 4;

  private Membership() {}

  static RowTest of(DataType type, List<Object> values) {
    VectorBuilder builder = new VectorBuilder(type);
    values.forEach(builder::appendValue);
    Vector literals = builder.build();
    if (literals instanceof BytesVector strings && values.size() <= MAX_COMPARED) {
      List<Needle> needles =
          IntStream.range(0, values.size()).mapToObj(i -> new Needle(strings, i)).toList();
      return (operands, count, flags, scratch) -> {
        Arrays.fill(flags, 0, count, 0);
        for (Needle needle : needles) {
          needle.flagEqual((BytesVector) operands[0], flags);
        }
      };
    }
    KeyLookup.Finder finder = KeyLookup.of(List.of(literals), new int[values.size()]).finder();
    return (operands, count, flags, scratch) -> {
      int[] rows = scratch.ints(count);
      Rows.toFlags(rows, finder.find(operands, count, rows), count, flags);
    };
  }
}
