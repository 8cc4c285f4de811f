package dev.longbow.datasource.prune;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.Expr.Comparison;
import java.time.LocalDate;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The day or the year of a date or timestamp column. A test of it implies a range of the column.
 *
 * @param years whether it is the year; otherwise the day, counted from 1970
 */
record CalendarRange(Expr.Column column, boolean years) {
  /** No time zone is further from UTC, so the range holds in whichever one Spark uses. */
  private static final long MAX_OFFSET_MICROS = 18 * DateTimeConstants.MICROS_PER_HOUR;

  private static final int MAX_YEAR = 200_000;

  /** A filter that is true wherever the comparison is. */
  Expr implied(Comparison comparison, int value) {
    if (Math.abs((long) value) > (years ? MAX_YEAR : MAX_YEAR * 365L)) {
      return new Expr.Literal(true, DataTypes.BooleanType);
    }
    return switch (comparison) {
      case EQUAL -> new Expr.And(from(value), before(value + 1));
      case LESS -> before(value);
      case LESS_OR_EQUAL -> before(value + 1);
      case GREATER -> from(value + 1);
      case GREATER_OR_EQUAL -> from(value);
    };
  }

  private Expr from(int value) {
    return new Expr.Compare(Comparison.GREATER_OR_EQUAL, column, start(value, -MAX_OFFSET_MICROS));
  }

  private Expr before(int value) {
    return new Expr.Compare(Comparison.LESS, column, start(value, MAX_OFFSET_MICROS));
  }

  private Expr start(int value, long offset) {
    long day = years ? LocalDate.of(value, 1, 1).toEpochDay() : value;
    if (column.type() instanceof DateType) {
      return new Expr.Literal((int) day, column.type());
    }
    long slack = column.type() instanceof TimestampType ? offset : 0;
    return new Expr.Literal(day * DateTimeConstants.MICROS_PER_DAY + slack, column.type());
  }
}
