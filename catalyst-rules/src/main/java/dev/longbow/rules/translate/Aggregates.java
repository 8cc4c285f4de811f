package dev.longbow.rules.translate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.AggregateCall.Kind;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.AggregateStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.vector.Storage;
import dev.longbow.rules.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Puts Spark's aggregate functions together from the back ends' few. Buffers keep Spark's layout,
 * so either half of an aggregate can be Spark's.
 */
public final class Aggregates {
  private static final DataType LONG = DataTypes.LongType;
  private static final DataType DOUBLE = DataTypes.DoubleType;
  private static final Expr TRUE = new Expr.Literal(true, DataTypes.BooleanType);
  private static final Expr FALSE = new Expr.Literal(false, DataTypes.BooleanType);
  private static final Expr ZERO = new Expr.Literal(0L, LONG);
  private static final Expr ONE = new Expr.Literal(1L, LONG);
  private static final Expr ZERO_DOUBLE = new Expr.Literal(0d, DOUBLE);

  /** The functions whose buffer is their arguments, of one row or combined. */
  private static final Map<Class<?>, Kind> SELF_MERGING =
      Map.of(
          Min.class, Kind.MIN,
          Max.class, Kind.MAX,
          MinBy.class, Kind.MIN_BY,
          MaxBy.class, Kind.MAX_BY,
          BitAndAgg.class, Kind.BIT_AND,
          BitOrAgg.class, Kind.BIT_OR,
          BitXorAgg.class, Kind.BIT_XOR);

  private final Translator translator;
  private final Columns arguments;
  private final List<Integer> keys;
  private final List<AggregateCall> calls = new ArrayList<>();

  /** What each output column would be for a group of one row. */
  private final List<Expr> unreduced = new ArrayList<>();

  public Aggregates(List<Attribute> input, List<NamedExpression> grouping, Translator translator) {
    this.translator = translator;
    arguments = new Columns(input);
    keys = arguments.addKeys(grouping.stream().map(Expression.class::cast).toList(), translator);
    keys.forEach(key -> unreduced.add(argument(key)));
  }

  /** The steps that yield the keys and then the columns that buffers refer to. */
  public List<Step> steps(boolean partial) {
    List<Step> steps = new ArrayList<>(arguments.steps());
    steps.add(new AggregateStep(arguments.types(), keys, calls, partial ? unreduced : null));
    return steps;
  }

  /** Adds a function of input rows and returns its buffer. */
  public List<Expr> update(AggregateFunction function, @Nullable Expression filter) {
    Expr when = filter == null ? null : translator.translate(filter);
    List<Expression> inputs = Scala.list(function.children());
    List<DataType> buffer = bufferTypes(function);
    if (function instanceof Count) {
      return List.of(count(inputs, when));
    }
    if (function instanceof Sum || function instanceof Average) {
      Expression input = inputs.get(0);
      Declined.unless(Failures.isNumber(input.dataType()), "a sum of intervals");
      Expr value = only(when, buffer.get(0).equals(DOUBLE) ? asDouble(input) : input);
      return function instanceof Sum
          ? sum(function, value, FALSE, buffer)
          : List.of(averageSum(value, FALSE, buffer.get(0)), count(inputs, when));
    }
    if (isMoment(function)) {
      return moments(List.of(only(when, inputs.get(0))));
    }
    if (function instanceof First || function instanceof Last) {
      Expr value = only(when, inputs.get(0));
      Declined.unless(!value.canFail(), "first or last of a value that can fail");
      boolean ignoreNulls =
          function instanceof First first ? first.ignoreNulls() : ((Last) function).ignoreNulls();
      Expr counts = when == null ? TRUE : new Expr.Coalesce(when, FALSE);
      return merge(
          function, List.of(value, ignoreNulls ? new Expr.Not(new Expr.IsNull(value)) : counts));
    }
    return merge(function, inputs.stream().map(input -> only(when, input)).toList());
  }

  /** Adds a function of partial buffers and returns its buffer. */
  public List<Expr> merge(AggregateFunction function, List<Expr> partial) {
    List<DataType> buffer = bufferTypes(function);
    if (function instanceof Count) {
      return List.of(addCounts(partial.get(0)));
    }
    if (function instanceof Sum || function instanceof Average) {
      Declined.unless(Failures.isNumber(buffer.get(0)), "a sum of intervals");
      Expr value = partial.get(0);
      Expr isNull = new Expr.IsNull(value);
      if (function instanceof Average) {
        return List.of(averageSum(value, isNull, buffer.get(0)), addCounts(partial.get(1)));
      }
      return buffer.size() == 1
          ? sum(function, value, FALSE, buffer)
          : sum(
              function,
              new Expr.Case(partial.get(1), new Expr.Literal(null, value.type()), value),
              new Expr.And(new Expr.Not(partial.get(1)), isNull),
              buffer);
    }
    if (isMoment(function)) {
      return moments(partial);
    }
    if (function instanceof First || function instanceof Last) {
      return add(function instanceof First ? Kind.FIRST : Kind.LAST, partial, buffer, null);
    }
    Kind kind = SELF_MERGING.get(function.getClass());
    if (kind == null) {
      throw new Declined("the aggregate " + function.prettyName());
    }
    Declined.unless(
        Storage.isKey(buffer.get(buffer.size() - 1)),
        function.prettyName() + " of a collated or nested value");
    // Spark evaluates the value only for a row that takes the lead.
    Declined.unless(
        partial.size() == 1 || !partial.get(0).canFail(),
        function.prettyName() + " of a value that can fail");
    return add(kind, partial, buffer, null);
  }

  private static boolean isMoment(AggregateFunction function) {
    return function instanceof StddevSamp
        || function instanceof StddevPop
        || function instanceof VarianceSamp
        || function instanceof VariancePop;
  }

  private static List<DataType> bufferTypes(AggregateFunction function) {
    Declined.unless(
        function instanceof DeclarativeAggregate, "the aggregate " + function.prettyName());
    return Columns.typesOf(List.copyOf(Scala.list(function.aggBufferAttributes())));
  }

  private Expr only(@Nullable Expr when, Expression input) {
    Expr value = translator.translate(input);
    return when == null ? value : new Expr.Case(when, value, new Expr.Literal(null, value.type()));
  }

  private static Expression asDouble(Expression input) {
    return input.dataType().equals(DOUBLE) ? input : new Cast(input, DOUBLE, Option.empty());
  }

  private Expr count(List<Expression> inputs, @Nullable Expr when) {
    // Spark takes the count of a column that it knows to be never null without evaluating it.
    List<Expression> nullable = inputs.stream().filter(Expression::nullable).toList();
    if (nullable.isEmpty()) {
      List<Expr> counted = when == null ? List.of() : List.of(only(when, Literal.create(1L, LONG)));
      return add(Kind.COUNT, counted, List.of(LONG), null).get(0);
    }
    Expression counted = nullable.get(nullable.size() - 1);
    for (int i = nullable.size() - 2; i >= 0; i--) {
      counted =
          new If(new IsNull(nullable.get(i)), Literal.create(null, counted.dataType()), counted);
    }
    return add(Kind.COUNT, List.of(only(when, counted)), List.of(LONG), null).get(0);
  }

  private Expr addCounts(Expr partial) {
    return new Expr.Coalesce(add(Kind.SUM, List.of(partial), List.of(LONG), null).get(0), ZERO);
  }

  private List<Expr> sum(
      AggregateFunction function, Expr value, Expr overflowed, List<DataType> buffer) {
    if (buffer.get(0) instanceof DecimalType type) {
      List<Expr> total = decimalSum(value, overflowed, type);
      Expr isEmpty = new Expr.And(new Expr.IsNull(total.get(0)), new Expr.Not(total.get(1)));
      return List.of(zeroUnlessOverflowed(total, type), isEmpty);
    }
    Declined.unless(buffer.size() == 1, "try_sum");
    AggregateCall.Failure overflow = buffer.get(0).equals(LONG) ? overflowOf((Sum) function) : null;
    return add(Kind.SUM, List.of(value), buffer, overflow);
  }

  /** Spark's own addition, made to overflow; null if it wraps around. */
  private static AggregateCall.@Nullable Failure overflowOf(Sum sum) {
    Add add = (Add) sum.mergeExpressions().head().find(node -> node instanceof Add).get();
    if (!add.failOnError()) {
      return null;
    }
    Expression overflowing =
        add.withNewChildren(
            Scala.seq(List.of(Literal.create(Long.MAX_VALUE, LONG), Literal.create(1L, LONG))));
    return () -> {
      try {
        return new IllegalStateException("Spark's sum overflowed to " + overflowing.eval(null));
      } catch (ArithmeticException e) {
        return e;
      }
    };
  }

  private Expr averageSum(Expr value, Expr overflowed, DataType type) {
    return type instanceof DecimalType decimal
        ? zeroUnlessOverflowed(decimalSum(value, overflowed, decimal), decimal)
        : new Expr.Coalesce(add(Kind.SUM, List.of(value), List.of(type), null).get(0), ZERO_DOUBLE);
  }

  private List<Expr> decimalSum(Expr value, Expr overflowed, DecimalType type) {
    return add(
        Kind.DECIMAL_SUM, List.of(value, overflowed), List.of(type, DataTypes.BooleanType), null);
  }

  private static Expr zeroUnlessOverflowed(List<Expr> total, DecimalType type) {
    Expr zero = new Expr.Literal(Decimal.createUnsafe(0, type.precision(), type.scale()), type);
    return new Expr.Case(
        total.get(1), new Expr.Literal(null, type), new Expr.Coalesce(total.get(0), zero));
  }

  private List<Expr> moments(List<Expr> partial) {
    List<Expr> merged = add(Kind.MOMENTS, partial, List.of(DOUBLE, DOUBLE, DOUBLE), null);
    return List.of(merged.get(0), new Expr.Coalesce(merged.get(1), ZERO_DOUBLE), merged.get(2));
  }

  /** Adds a call unless the same is there, and returns its output columns. */
  private List<Expr> add(
      Kind kind,
      List<Expr> inputs,
      List<DataType> outputs,
      AggregateCall.@Nullable Failure overflow) {
    AggregateCall call =
        new AggregateCall(kind, inputs.stream().map(arguments::add).toList(), outputs, overflow);
    if (!calls.contains(call)) {
      calls.add(call);
      for (int i = 0; i < outputs.size(); i++) {
        unreduced.add(ofOneRow(call, i));
      }
    }
    int first =
        keys.size()
            + calls.subList(0, calls.indexOf(call)).stream()
                .mapToInt(each -> each.outputs().size())
                .sum();
    return IntStream.range(0, outputs.size())
        .<Expr>mapToObj(i -> new Expr.Column(first + i, outputs.get(i)))
        .toList();
  }

  private Expr ofOneRow(AggregateCall call, int output) {
    if (call.arguments().isEmpty()) {
      return ONE;
    }
    if (call.kind() == Kind.MOMENTS && call.arguments().size() == 1) {
      Expr mean = argument(call.arguments().get(0));
      Expr count = new Expr.Case(new Expr.IsNull(mean), ZERO_DOUBLE, new Expr.Literal(1d, DOUBLE));
      return List.of(count, mean, ZERO_DOUBLE).get(output);
    }
    Expr value = argument(call.arguments().get(output));
    if (call.kind() == Kind.COUNT) {
      return new Expr.Case(new Expr.IsNull(value), ZERO, ONE);
    }
    DataType type = call.outputs().get(output);
    if (Failures.isNumber(type) && !type.equals(value.type())) {
      Expression widen = new Cast(new BoundReference(0, value.type(), true), type, Option.empty());
      return new Expr.Call(
          Builtin.CAST, List.of(value), type, new SparkFunction(widen, List.of()), false);
    }
    return value;
  }

  private Expr argument(int column) {
    return new Expr.Column(column, arguments.type(column));
  }
}
