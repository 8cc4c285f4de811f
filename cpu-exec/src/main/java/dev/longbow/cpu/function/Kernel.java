package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Computes the ordinary rows of a {@link Builtin}. */
public interface Kernel {
  /**
   * The results for flat arguments. Null rows hold anything, in the arguments and in the result;
   * the result flags only nulls of its own. Rows that are not ordinary go to {@code odd}, in order.
   */
  Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into);

  /** Null if no row of the call is ordinary, or it has a node of its own. */
  static @Nullable Kernel of(Expr.Call call) {
    DataType type = call.type();
    return switch (call.function()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, NEGATE -> arithmetic(call);
      case CAST -> Casts.of(call.children().get(0).type(), type);
      case REINTERPRET -> Casts.reinterpret(call.children().get(0).type(), type);
      case NORMALIZE -> new FloatArithmetic(call.function(), type);
      case YEAR, MONTH, DAY_OF_MONTH -> new DatePart(call.function());
      case SUBSTRING -> type instanceof StringType ? new Substring(type) : null;
      case LIKE -> Like.of(call.children().get(1));
      case ROUND -> FloatArithmetic.rounding((Integer) call.literal(1));
      case DATE, HOUR, MINUTE, SECOND, TRUNCATE_TIME -> new LocalTimes(call);
      case UPPER -> Texts.changingCase('a');
      case LOWER -> Texts.changingCase('A');
      case LENGTH -> Texts::length;
      case TRIM -> Texts::trim;
      case CONCAT -> Texts::concat;
      case REGEX -> new Regex(call.literal(1).toString());
      case JSON_FIELD -> JsonField.of(call.literal(1).toString());
      case FIELD -> Nested.field((Integer) call.literal(1));
      case SIZE -> Nested::size;
      case ITEM -> Nested::item;
      case ARRAY_CONTAINS -> Nested::contains;
      case VALUE_OF_KEY -> Nested::valueOfKey;
      case HASH, OPAQUE -> null;
    };
  }

  private static @Nullable Kernel arithmetic(Expr.Call call) {
    if (call.type() instanceof DecimalType) {
      return DecimalArithmetic.of(call);
    } else if (!call.children().stream().allMatch(child -> child.type().equals(call.type()))) {
      return null;
    } else if (Storage.of(call.type()) == Storage.DOUBLE) {
      return new FloatArithmetic(call.function(), call.type());
    }
    return call.function() == Builtin.DIVIDE
        ? null
        : new IntegerArithmetic(call.function(), call.type());
  }
}
