package dev.longbow.gpu;

import ai.rapids.cudf.BaseDeviceMemoryBuffer;
import ai.rapids.cudf.BinaryOp;
import ai.rapids.cudf.ColumnVector;
import ai.rapids.cudf.ColumnView;
import ai.rapids.cudf.DType;
import ai.rapids.cudf.Scalar;
import ai.rapids.cudf.SegmentedReductionAggregation;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.FloatType;

/**
 * The functions that {@link Support} accepts. A result is null exactly where an argument is, and
 * holds anything in the rows that are reported as unusual.
 */
final class Builtins {
  /** About 27,000 years: cuDF's year is a short. */
  private static final BigInteger ORDINARY_DAYS = BigInteger.valueOf(10_000_000);

  private final Ops ops;
  private final Consumer<ColumnVector> unusual;

  /** {@code unusual} is given flags that are true in the rows which Spark must compute. */
  Builtins(Ops ops, Consumer<ColumnVector> unusual) {
    this.ops = ops;
    this.unusual = unusual;
  }

  ColumnVector apply(Expr.Call call, List<ColumnVector> arguments) {
    ColumnVector first = arguments.get(0);
    return switch (call.function()) {
      case YEAR -> dateField(first, ColumnView::year);
      case MONTH -> dateField(first, ColumnView::month);
      case DAY_OF_MONTH -> dateField(first, ColumnView::day);
      case SUBSTRING -> substring(ascii(first), arguments.get(1), arguments.get(2));
      case LIKE ->
          like(ascii(first), String.valueOf(((Expr.Literal) call.children().get(1)).value()));
      default ->
          Storage.of(call.children().get(0).type()) == Storage.DOUBLE
              ? floating(call, arguments)
              : new ExactArithmetic(ops, unusual).apply(call, arguments);
    };
  }

  /** For floats, computing in doubles and then rounding gives the same bits as Java's floats do. */
  private ColumnVector floating(Expr.Call call, List<ColumnVector> arguments) {
    ColumnVector left = arguments.get(0);
    ColumnVector result =
        switch (call.function()) {
          case ADD -> ops.apply(left, BinaryOp.ADD, arguments.get(1));
          case SUBTRACT -> ops.apply(left, BinaryOp.SUB, arguments.get(1));
          case MULTIPLY -> ops.apply(left, BinaryOp.MUL, arguments.get(1));
          case DIVIDE, REMAINDER -> {
            unusual.accept(ops.test(arguments.get(1), BinaryOp.EQUAL, 0));
            yield ops.apply(
                left,
                call.function() == Builtin.DIVIDE ? BinaryOp.DIV : BinaryOp.MOD,
                arguments.get(1));
          }
          case NEGATE -> ops.apply(left, BinaryOp.MUL, -1);
          case NORMALIZE -> ops.keep(left.normalizeNANsAndZeros());
          case CAST -> left;
          default -> throw new IllegalArgumentException(call.function() + " takes no float");
        };
    if (Storage.of(call.type()) != Storage.DOUBLE) {
      // Half of the range, so that the limit's own rounding to a double does not matter.
      unusual.accept(ops.exceeds(result, ExactArithmetic.largest(call.type()).shiftRight(1)));
      unusual.accept(ops.keep(result.isNan()));
    }
    return ops.cast(
        call.type() instanceof FloatType ? ops.cast(result, DType.FLOAT32) : result,
        DeviceTypes.of(call.type()));
  }

  private ColumnVector dateField(ColumnVector days, UnaryOperator<ColumnVector> field) {
    unusual.accept(ops.exceeds(days, ORDINARY_DAYS));
    return ops.cast(ops.keep(field.apply(ops.cast(days, DType.TIMESTAMP_DAYS))), DType.INT32);
  }

  /**
   * The text with every row that is not ASCII reported and emptied. cuDF trusts text to be UTF-8
   * and can run past the end of a value that is not, but it has no way to check.
   */
  private ColumnVector ascii(ColumnVector text) {
    BaseDeviceMemoryBuffer data = text.getData();
    if (data == null || data.getLength() == 0) {
      return text;
    }
    ColumnView bytes =
        ops.keep(
            ColumnView.fromDeviceBuffer(data, 0, DType.INT8, Math.toIntExact(data.getLength())));
    if (ops.keep(bytes.min()).getByte() >= 0) {
      return text;
    }
    ColumnView offsets =
        ops.keep(
            ColumnView.fromDeviceBuffer(text.getOffsets(), 0, DType.INT32, Ops.size(text) + 1));
    ColumnVector leastByte =
        ops.keep(bytes.segmentedReduce(offsets, SegmentedReductionAggregation.min()));
    ColumnVector beyondAscii = ops.test(leastByte, BinaryOp.LESS, 0);
    unusual.accept(beyondAscii);
    return ops.keep(beyondAscii.ifElse(ops.keep(Scalar.fromString("")), text));
  }

  private ColumnVector like(ColumnVector text, String pattern) {
    return ops.keep(
        text.like(
            ops.keep(Scalar.fromString(pattern.replace("\\", "\\\\"))),
            ops.keep(Scalar.fromString("\\"))));
  }

  private ColumnVector substring(ColumnVector text, ColumnVector position, ColumnVector length) {
    ColumnVector from = ops.cast(position, DType.INT64);
    ColumnVector fromEnd =
        ops.apply(ops.cast(ops.keep(text.getByteCount()), DType.INT64), BinaryOp.ADD, from);
    ColumnVector fromStart =
        ops.apply(from, BinaryOp.SUB, ops.cast(ops.test(from, BinaryOp.GREATER, 0), DType.INT64));
    ColumnVector start = ops.keep(ops.test(from, BinaryOp.LESS, 0).ifElse(fromEnd, fromStart));
    ColumnVector end = ops.apply(start, BinaryOp.ADD, ops.cast(length, DType.INT64));
    ColumnVector first = asIndex(start);
    ColumnVector part =
        ops.keep(text.substring(first, ops.apply(asIndex(end), BinaryOp.NULL_MAX, first)));
    return end.hasNulls() ? ops.onlyWhere(ops.isNotNull(end), part) : part;
  }

  private ColumnVector asIndex(ColumnVector position) {
    Scalar zero = ops.number(0, DType.INT64);
    return ops.cast(
        ops.keep(
            ops.orElse(position, zero).clamp(zero, ops.number(Integer.MAX_VALUE, DType.INT64))),
        DType.INT32);
  }
}
