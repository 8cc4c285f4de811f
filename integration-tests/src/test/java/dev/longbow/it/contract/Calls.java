package dev.longbow.it.contract;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.RowFunction;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Calls that Catalyst's own expressions define. */
enum Calls {
  ANSI,
  LEGACY;

  private record Interpreted(Expression catalyst) implements RowFunction {
    @Override
    public Compiled compile() {
      return catalyst::eval;
    }

    @Override
    public String toString() {
      return catalyst.toString();
    }
  }

  Expr call(Builtin function, Function<Expression[], Expression> make, Expr... arguments) {
    Expression[] inputs =
        IntStream.range(0, arguments.length)
            .mapToObj(i -> new BoundReference(i, arguments[i].type(), true))
            .toArray(Expression[]::new);
    // Catalyst's constructors take the mode from the thread's settings, and differ between
    // versions.
    SQLConf conf = new SQLConf();
    conf.setConfString("spark.sql.ansi.enabled", String.valueOf(this == ANSI));
    Expression catalyst = SQLConf.withExistingConf(conf, () -> make.apply(inputs));
    return new Expr.Call(
        function, List.of(arguments), catalyst.dataType(), new Interpreted(catalyst), this == ANSI);
  }

  Expr arithmetic(Builtin function, Expr left, Expr right) {
    return call(
        function,
        in ->
            switch (function) {
              case ADD -> new Add(in[0], in[1]);
              case SUBTRACT -> new Subtract(in[0], in[1]);
              case MULTIPLY -> new Multiply(in[0], in[1]);
              case DIVIDE -> new Divide(in[0], in[1]);
              case REMAINDER -> new Remainder(in[0], in[1]);
              default -> throw new IllegalArgumentException(function + " is not arithmetic");
            },
        left,
        right);
  }

  Expr cast(Expr operand, DataType target) {
    return call(Builtin.CAST, in -> new Cast(in[0], target, Option.empty()), operand);
  }

  static Expr integer(int value) {
    return new Expr.Literal(value, DataTypes.IntegerType);
  }

  static Expr greater(Expr left, Expr right) {
    return new Expr.Compare(Expr.Comparison.GREATER, left, right);
  }
}
