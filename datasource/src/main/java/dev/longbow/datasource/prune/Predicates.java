package dev.longbow.datasource.prune;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.Expr.Comparison;
import dev.longbow.core.expr.Expr.Position;
import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Extract;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Translates Spark's pushed predicates into expressions over the columns of a schema. */
public final class Predicates {
  private static final Expr TRUE = new Expr.Literal(true, DataTypes.BooleanType);
  private static final Expr FALSE = new Expr.Literal(false, DataTypes.BooleanType);
  private static final Expr NULL = new Expr.Literal(null, DataTypes.BooleanType);
  private static final Map<String, Comparison> COMPARISONS =
      Map.of(
          "=", Comparison.EQUAL,
          "<", Comparison.LESS,
          "<=", Comparison.LESS_OR_EQUAL,
          ">", Comparison.GREATER,
          ">=", Comparison.GREATER_OR_EQUAL);
  private static final Map<String, Position> POSITIONS =
      Map.of(
          "STARTS_WITH", Position.START, "ENDS_WITH", Position.END, "CONTAINS", Position.ANYWHERE);

  private final StructType schema;
  private final Names names;

  public Predicates(StructType schema) {
    this.schema = schema;
    this.names = Names.of(schema, true);
  }

  /** A filter that is true wherever the predicate is; empty if none would tell anything. */
  public Optional<Expr> implied(Predicate predicate) {
    return Optional.of(translate(predicate, true)).filter(filter -> !filter.equals(TRUE));
  }

  public List<Expr> implied(List<Predicate> predicates) {
    return predicates.stream().flatMap(predicate -> implied(predicate).stream()).toList();
  }

  /** Whether the implied filter is the predicate itself. */
  public boolean isExact(Predicate predicate) {
    return translate(predicate, true).equals(translate(predicate, false));
  }

  /**
   * Translates with each unknown part taken as whatever favours a row's passing: true, or false
   * under a negation.
   */
  private Expr translate(Expression expression, boolean unknown) {
    Expr known = expression instanceof Predicate predicate ? known(predicate, unknown) : null;
    return known != null ? known : (unknown ? TRUE : FALSE);
  }

  private @Nullable Expr known(Predicate predicate, boolean unknown) {
    Expression[] operands = predicate.children();
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> TRUE;
      case "ALWAYS_FALSE" -> FALSE;
      case "AND" -> new Expr.And(translate(operands[0], unknown), translate(operands[1], unknown));
      case "OR" -> new Expr.Or(translate(operands[0], unknown), translate(operands[1], unknown));
      case "NOT" -> not(translate(operands[0], !unknown));
      case "IS_NULL" -> isNull(operands[0]);
      case "IS_NOT_NULL" -> not(isNull(operands[0]));
      case "=", "<", "<=", ">", ">=" -> compare(predicate.name(), operands, unknown);
      case "<>" -> not(compare("=", operands, false));
      case "<=>" -> nullSafeEqual(operands);
      case "IN" -> in(operands, unknown);
      case "STARTS_WITH", "ENDS_WITH", "CONTAINS" -> contains(predicate.name(), operands);
      default -> null;
    };
  }

  private static @Nullable Expr not(@Nullable Expr operand) {
    if (TRUE.equals(operand) || FALSE.equals(operand)) {
      return TRUE.equals(operand) ? FALSE : TRUE;
    }
    return operand == null ? null : new Expr.Not(operand);
  }

  private @Nullable Expr isNull(Expression operand) {
    Expr.Column column = column(operand);
    return column == null ? null : new Expr.IsNull(column);
  }

  private @Nullable Expr compare(String name, Expression[] operands, boolean mayLoosen) {
    Comparison written = Objects.requireNonNull(COMPARISONS.get(name));
    if (operands[1] instanceof Literal<?> literal) {
      return compare(written, operands[0], literal, mayLoosen);
    }
    return operands[0] instanceof Literal<?> literal
        ? compare(Pruning.mirror(written), operands[1], literal, mayLoosen)
        : null;
  }

  private @Nullable Expr compare(
      Comparison comparison, Expression operand, Literal<?> literal, boolean mayLoosen) {
    Expr.Column column = column(operand);
    if (column != null && fits(literal, column)) {
      return new Expr.Compare(comparison, column, new Expr.Literal(literal.value(), column.type()));
    }
    CalendarRange range = mayLoosen ? calendarRange(operand) : null;
    return range != null && literal.value() instanceof Integer value
        ? range.implied(comparison, value)
        : null;
  }

  private @Nullable Expr nullSafeEqual(Expression[] operands) {
    Expr isNull = isNull(operands[0]);
    Expr equal = compare("=", operands, false);
    if (isNull == null || equal == null || !(operands[1] instanceof Literal<?> literal)) {
      return null;
    }
    return literal.value() == null ? isNull : new Expr.And(new Expr.Not(isNull), equal);
  }

  private @Nullable Expr in(Expression[] operands, boolean mayLoosen) {
    Expr.Column column = column(operands[0]);
    List<Object> values = new ArrayList<>();
    for (int i = 1; i < operands.length; i++) {
      if (!(operands[i] instanceof Literal<?> literal)
          || (column != null && !fits(literal, column))) {
        return null;
      }
      if (literal.value() != null) {
        values.add(literal.value());
      }
    }
    if (operands.length == 1) {
      // A setting decides whether a null in an empty list is null or false; true it never is.
      return mayLoosen ? FALSE : null;
    }
    if (column != null) {
      Expr in = new Expr.In(column, values);
      return values.size() == operands.length - 1 ? in : new Expr.Or(in, NULL);
    }
    CalendarRange range = mayLoosen ? calendarRange(operands[0]) : null;
    return range == null || values.isEmpty() ? null : anyEqual(range, values);
  }

  /** A balanced tree, so that a long list does not make a deep one. */
  private static Expr anyEqual(CalendarRange range, List<Object> values) {
    int half = values.size() / 2;
    return half == 0
        ? range.implied(Comparison.EQUAL, (Integer) values.get(0))
        : new Expr.Or(
            anyEqual(range, values.subList(0, half)),
            anyEqual(range, values.subList(half, values.size())));
  }

  private @Nullable Expr contains(String name, Expression[] operands) {
    Expr.Column column = column(operands[0]);
    return column != null
            && operands[1] instanceof Literal<?> literal
            && fits(literal, column)
            && literal.value() instanceof UTF8String part
        ? new Expr.Contains(column, part, Objects.requireNonNull(POSITIONS.get(name)))
        : null;
  }

  private @Nullable CalendarRange calendarRange(Expression operand) {
    boolean years = operand instanceof Extract extract && extract.field().equals("YEAR");
    Expression date = years ? ((Extract) operand).source() : operand;
    if (date instanceof Cast cast && cast.dataType() instanceof DateType) {
      Expr.Column column = column(cast.expression());
      return column != null
              && (column.type() instanceof TimestampType
                  || column.type() instanceof TimestampNTZType)
          ? new CalendarRange(column, years)
          : null;
    }
    Expr.Column column = years ? column(date) : null;
    return column != null && column.type() instanceof DateType
        ? new CalendarRange(column, true)
        : null;
  }

  private Expr.@Nullable Column column(Expression operand) {
    if (operand instanceof NamedReference reference && reference.fieldNames().length == 1) {
      int ordinal = names.find(reference.fieldNames()[0]);
      return ordinal < 0 ? null : new Expr.Column(ordinal, schema.fields()[ordinal].dataType());
    }
    return null;
  }

  private static boolean fits(Literal<?> literal, Expr.Column column) {
    return Storage.isKey(column.type())
        && Storage.isKey(literal.dataType())
        && (column.type().equals(literal.dataType())
            || (column.type() instanceof DecimalType && literal.dataType() instanceof DecimalType));
  }
}
