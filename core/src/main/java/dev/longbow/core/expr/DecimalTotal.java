package dev.longbow.core.expr;

import dev.longbow.core.vector.VectorBuilder;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/**
 * The sum of a decimal column of up to 18 digits, into a type of over 18 with ten more than the
 * column's. That takes ten billion rows to overflow, which is more than Spark's windows can hold.
 * Spark's own code makes several objects a row.
 */
public record DecimalTotal(int column, DataType type) implements RowAggregates {
  @Override
  public List<DataType> types() {
    return List.of(type);
  }

  @Override
  public State start() {
    return new State() {
      private boolean hasValue;
      private long high;
      private long low;

      @Override
      public void reset() {
        hasValue = false;
        high = 0;
        low = 0;
      }

      @Override
      public void add(InternalRow row) {
        if (!row.isNullAt(column)) {
          long unscaled = row.getLong(column);
          long sum = low + unscaled;
          long carry = ((low & unscaled) | ((low | unscaled) & ~sum)) >>> 63;
          high += (unscaled >> 63) + carry;
          low = sum;
          hasValue = true;
        }
      }

      @Override
      public void appendTo(List<VectorBuilder> results) {
        if (hasValue) {
          results.get(0).appendWide(high, low);
        } else {
          results.get(0).appendNull();
        }
      }
    };
  }
}
