package dev.longbow.core.expr;

import dev.longbow.core.vector.Int128;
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
      private final Int128 total = new Int128();
      private final Int128 term = new Int128();
      private boolean hasValue;

      @Override
      public void reset() {
        hasValue = false;
        total.set(0, 0);
      }

      @Override
      public void add(InternalRow row) {
        if (!row.isNullAt(column)) {
          long unscaled = row.getLong(column);
          term.set(unscaled >> 63, unscaled);
          total.add(term);
          hasValue = true;
        }
      }

      @Override
      public void appendTo(List<VectorBuilder> results) {
        if (hasValue) {
          results.get(0).appendWide(total.high(), total.low());
        } else {
          results.get(0).appendNull();
        }
      }
    };
  }
}
