package dev.longbow.rules.translate;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.vector.RowWidths;
import dev.longbow.core.vector.SparkHash;
import dev.longbow.core.vector.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A Catalyst function that back ends may have a kernel for.
 *
 * @param operands the function's children that are not literals, and any literals that it needs
 */
record KnownCall(Builtin builtin, List<Expression> operands) {
  private static final Map<Class<?>, Builtin> ON_NUMBERS =
      Map.of(
          Add.class, Builtin.ADD,
          Subtract.class, Builtin.SUBTRACT,
          Multiply.class, Builtin.MULTIPLY,
          Divide.class, Builtin.DIVIDE,
          Remainder.class, Builtin.REMAINDER,
          UnaryMinus.class, Builtin.NEGATE,
          Cast.class, Builtin.CAST,
          UnscaledValue.class, Builtin.REINTERPRET,
          MakeDecimal.class, Builtin.REINTERPRET,
          NormalizeNaNAndZero.class, Builtin.NORMALIZE);
  private static final Map<Class<?>, Builtin> ON_DATES =
      Map.of(
          Year.class, Builtin.YEAR,
          Month.class, Builtin.MONTH,
          DayOfMonth.class, Builtin.DAY_OF_MONTH);
  private static final Map<Class<?>, Builtin> ON_TIMESTAMPS =
      Map.of(Hour.class, Builtin.HOUR, Minute.class, Builtin.MINUTE, Second.class, Builtin.SECOND);
  private static final Map<Class<?>, Builtin> ON_TEXT =
      Map.of(
          Substring.class, Builtin.SUBSTRING,
          Upper.class, Builtin.UPPER,
          Lower.class, Builtin.LOWER,
          Length.class, Builtin.LENGTH,
          Concat.class, Builtin.CONCAT);
  private static final Set<String> TIME_UNITS =
      Set.of("MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR");

  /** The powers of ten up to this are exact as doubles, and leave room for the digits before. */
  private static final int MAX_ROUNDED_DIGITS = 9;

  static @Nullable KnownCall of(Expression node, List<Expression> children) {
    if (children.isEmpty()) {
      return null;
    }
    DataType first = children.get(0).dataType();
    if (children.stream().anyMatch(KnownCall::isBetterUnbatched)) {
      return null;
    } else if (node instanceof XxHash64 || node instanceof Murmur3Hash) {
      return hashing(((HashExpression<?>) node).seed(), children);
    } else if (node instanceof Round) {
      return rounding(children);
    } else if (node instanceof TimeZoneAwareExpression zoned && !Failures.isNumber(first)) {
      return localTime(node, zoned, children);
    } else if (node instanceof GetStructField field) {
      return new KnownCall(
          Builtin.FIELD,
          List.of(field.child(), new Literal(field.ordinal(), DataTypes.IntegerType)));
    }
    Builtin builtin;
    if (first.equals(DataTypes.StringType)) {
      builtin = onText(node, children);
    } else if (first instanceof ArrayType || first instanceof MapType) {
      builtin = onCollection(node, first, children.get(children.size() - 1).dataType());
    } else {
      builtin =
          first instanceof DateType ? ON_DATES.get(node.getClass()) : onNumbers(node, children);
    }
    return builtin == null ? null : new KnownCall(builtin, children);
  }

  /** A kernel would need a copy of such an operand for each row of a batch. */
  private static boolean isBetterUnbatched(Expression operand) {
    DataType type = operand.dataType();
    return RowWidths.varies(type)
        && (Growth.anywhereIn(operand) || (operand instanceof Literal && !Storage.isKey(type)));
  }

  private static @Nullable Builtin onNumbers(Expression node, List<Expression> children) {
    if (!Failures.isNumber(node.dataType())
        || !children.stream().allMatch(child -> Failures.isNumber(child.dataType()))) {
      return null;
    }
    // Spark looks at a divisor first, and may then skip the dividend.
    boolean divides = node instanceof Divide || node instanceof Remainder;
    boolean unusual =
        (divides
                && !(children.get(1) instanceof Literal)
                && children.stream().anyMatch(Failures::anywhereIn))
            || (node instanceof Remainder && node.dataType() instanceof DecimalType)
            || (node instanceof MakeDecimal && Storage.of(node.dataType()) != Storage.LONG);
    return unusual ? null : ON_NUMBERS.get(node.getClass());
  }

  private static @Nullable KnownCall hashing(Object seed, List<Expression> values) {
    Expression start = new Literal(((Number) seed).longValue(), DataTypes.LongType);
    return values.stream().allMatch(value -> SparkHash.takes(value.dataType()))
        ? new KnownCall(Builtin.HASH, Stream.concat(values.stream(), Stream.of(start)).toList())
        : null;
  }

  private static @Nullable KnownCall rounding(List<Expression> children) {
    if (!(children.get(1) instanceof Literal literal && literal.value() instanceof Integer digits)
        || digits < 0) {
      return null;
    }
    DataType type = children.get(0).dataType();
    if (type instanceof DecimalType) {
      return new KnownCall(Builtin.CAST, children.subList(0, 1));
    }
    return type instanceof DoubleType && digits <= MAX_ROUNDED_DIGITS
        ? new KnownCall(Builtin.ROUND, children)
        : null;
  }

  private static @Nullable Builtin onText(Expression node, List<Expression> children) {
    String literal = textOf(children.get(children.size() - 1));
    if (node instanceof Like like) {
      return Failures.hasPlainPattern(like) ? Builtin.LIKE : null;
    } else if (node instanceof RLike) {
      return literal != null && compiles(literal) ? Builtin.REGEX : null;
    } else if (node instanceof GetJsonObject) {
      return literal != null && node.dataType().equals(DataTypes.StringType)
          ? Builtin.JSON_FIELD
          : null;
    } else if (node instanceof StringTrim) {
      return children.size() == 1 ? Builtin.TRIM : null;
    }
    return ON_TEXT.get(node.getClass());
  }

  private static boolean compiles(String pattern) {
    try {
      Pattern.compile(pattern);
      return true;
    } catch (PatternSyntaxException sparkReportsIt) {
      return false;
    }
  }

  private static @Nullable Builtin onCollection(Expression node, DataType type, DataType operand) {
    if (node instanceof Size size && !size.legacySizeOfNull()) {
      return Builtin.SIZE;
    } else if (node instanceof GetArrayItem) {
      return operand instanceof IntegerType ? Builtin.ITEM : null;
    }
    DataType searched =
        type instanceof MapType map ? map.keyType() : ((ArrayType) type).elementType();
    if (!Storage.isKey(operand) || !operand.equals(searched)) {
      return null;
    } else if (node instanceof ArrayContains) {
      return Builtin.ARRAY_CONTAINS;
    }
    return node instanceof GetMapValue ? Builtin.VALUE_OF_KEY : null;
  }

  private static @Nullable KnownCall localTime(
      Expression node, TimeZoneAwareExpression zoned, List<Expression> children) {
    Expression time = children.get(children.size() - 1);
    DataType type = time.dataType();
    if (!(type instanceof TimestampType || type instanceof TimestampNTZType)
        || zoned.timeZoneId().isEmpty()) {
      return null;
    }
    Literal zone = text(type instanceof TimestampType ? zoned.zoneId().getId() : "Z");
    if (node instanceof TruncTimestamp) {
      String unit = String.valueOf(textOf(children.get(0))).toUpperCase(Locale.ROOT);
      return type instanceof TimestampType && TIME_UNITS.contains(unit)
          ? new KnownCall(Builtin.TRUNCATE_TIME, List.of(time, zone, text(unit)))
          : null;
    }
    Builtin builtin =
        node instanceof Cast && node.dataType() instanceof DateType
            ? Builtin.DATE
            : ON_TIMESTAMPS.get(node.getClass());
    return builtin == null ? null : new KnownCall(builtin, List.of(time, zone));
  }

  private static Literal text(String value) {
    return new Literal(UTF8String.fromString(value), DataTypes.StringType);
  }

  private static @Nullable String textOf(Expression expression) {
    return expression instanceof Literal literal
            && literal.dataType().equals(DataTypes.StringType)
            && literal.value() != null
        ? literal.value().toString()
        : null;
  }
}
