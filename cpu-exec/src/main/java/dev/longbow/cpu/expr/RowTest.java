package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Needle;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A test that cannot fail, and is null where an operand is. It yields flags, not a list of rows,
 * since the compiler vectorises only loops that write to a fixed place.
 */
interface RowTest {
  /** Writes one or zero for each row of some flat vectors. Null rows may come out either way. */
  void test(Vector[] operands, int count, int[] flags, Scratch scratch);

  static RowTest contains(UTF8String part, Expr.Position position) {
    Needle needle = new Needle(part.getBytes());
    return (operands, count, flags, scratch) -> {
      BytesVector strings = (BytesVector) operands[0];
      if (position == Expr.Position.ANYWHERE) {
        needle.flagHolding(strings, flags);
      } else {
        needle.flagEndingIn(strings, position == Expr.Position.START, flags);
      }
    };
  }
}
