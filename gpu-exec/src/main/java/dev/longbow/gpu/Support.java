package dev.longbow.gpu;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** What the GPU computes exactly as Spark does. Needs neither cuDF nor a device. */
final class Support {
  /** A longer literal, repeated for a full chunk, could overflow a column. */
  static final int LONGEST_LITERAL = 256;

  /** The largest power of ten that a double holds exactly. */
  private static final int EXACT_DOUBLE_SCALE = 22;

  private Support() {}

  static boolean holds(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() >= 0;
    }
    return (type instanceof StringType || Storage.isKey(type)) && !(type instanceof NullType);
  }

  static boolean aggregates(AggregateCall call, List<DataType> input) {
    return switch (call.kind()) {
      // Spark merges moments one row after another, which a GPU cannot do quickly.
      case MOMENTS -> false;
      case BIT_AND, BIT_OR, BIT_XOR -> false;
      default -> call.arguments().stream().map(input::get).allMatch(Support::holds);
    };
  }

  static boolean evaluates(Expr expr) {
    if (!holds(expr.type()) || !expr.children().stream().allMatch(Support::evaluates)) {
      return false;
    }
    if (expr instanceof Expr.Literal literal) {
      return !(literal.value() instanceof UTF8String text && text.numBytes() > LONGEST_LITERAL)
          && !(literal.value() instanceof byte[] bytes && bytes.length > LONGEST_LITERAL);
    }
    return !(expr instanceof Expr.Call call) || calls(call);
  }

  private static boolean calls(Expr.Call call) {
    return switch (call.function()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, NEGATE, REINTERPRET, NORMALIZE ->
          isNumeric(call);
      case CAST -> isNumeric(call) && casts(call.children().get(0).type(), call.type());
      case YEAR, MONTH, DAY_OF_MONTH -> true;
      case SUBSTRING -> call.type() instanceof StringType;
      case LIKE ->
          call.children().get(1) instanceof Expr.Literal pattern
              && pattern.value() instanceof UTF8String text
              && text.isValid();
      default -> false;
    };
  }

  private static boolean isNumeric(Expr.Call call) {
    return call.type() instanceof NumericType
        && call.children().stream().allMatch(child -> child.type() instanceof NumericType);
  }

  /** Spark goes between floats and decimals through their digits, which cuDF rounds otherwise. */
  private static boolean casts(DataType from, DataType to) {
    if (from instanceof DecimalType decimal && Storage.of(to) == Storage.DOUBLE) {
      return to instanceof DoubleType && decimal.scale() <= EXACT_DOUBLE_SCALE;
    }
    return !(Storage.of(from) == Storage.DOUBLE && to instanceof DecimalType);
  }
}
