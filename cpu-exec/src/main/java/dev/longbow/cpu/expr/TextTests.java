package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.cpu.view.Needle;
import org.apache.spark.unsafe.types.UTF8String;

/** Tests whether strings hold some bytes. */
final class TextTests {
  private TextTests() {}

  static RowTest contains(UTF8String part, Expr.Position position) {
    Needle needle = new Needle(part.getBytes());
    return (operands, count, rows, scratch) -> {
      int[] offsets = ((BytesVector) operands[0]).offsets();
      byte[] data = ((BytesVector) operands[0]).data();
      int found = 0;
      for (int i = 0; i < count; i++) {
        rows[found] = i;
        found += holds(needle, position, data, offsets[i], offsets[i + 1]) ? 1 : 0;
      }
      return found;
    };
  }

  private static boolean holds(
      Needle needle, Expr.Position position, byte[] data, int start, int end) {
    if (position == Expr.Position.ANYWHERE) {
      return needle.find(data, start, end) >= 0;
    }
    return end - start >= needle.length()
        && needle.isAt(data, position == Expr.Position.START ? start : end - needle.length());
  }
}
