package dev.longbow.core.backend;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * One of the few aggregates from which Spark's are put together.
 *
 * @param arguments input columns
 * @param outputs the types of the columns that it yields
 * @param overflow for a {@code SUM} to a long: the error to throw in place of wrapping around
 */
public record AggregateCall(
    Kind kind, List<Integer> arguments, List<DataType> outputs, @Nullable Failure overflow)
    implements Serializable {

  /** Makes Spark's own error. */
  public interface Failure extends Serializable {
    RuntimeException error();
  }

  /** All but {@code COUNT} can take their own outputs as arguments, which merges them. */
  public enum Kind {
    /** A long: the rows, or with one argument the rows where it is not null. */
    COUNT,
    /** Integers to a long, or doubles to a double that starts at 0.0; null if there is no value. */
    SUM,
    /**
     * (decimal, overflowed) to the same pair. The sum is exact, at the argument's scale, and null
     * if there is no value. {@code overflowed} is never null: it is true if it was in any row, or
     * if the sum does not fit its type, and then the sum is null.
     */
    DECIMAL_SUM,
    /** Of a key type; null if there is no value. Of equal values (-0.0, 0.0), the first. */
    MIN,
    MAX,
    /** Of integers, to their own type; null if there is no value. */
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    /**
     * (value, counts) to the same pair: the value, null or not, of the first row where the boolean
     * {@code counts} is true; or (null, false).
     */
    FIRST,
    LAST,
    /**
     * (value, key) to the same pair: those of the row with the least key that is not null, the last
     * such row on a tie; or (null, null).
     */
    MIN_BY,
    MAX_BY,
    /**
     * Doubles (n, mean, m2) to the same three, merged row by row as Spark's CentralMomentAgg merges
     * buffers, from (0, 0, 0). Rows with a null mean are passed over. Or one double to the three,
     * by the steps of its update, which round differently.
     */
    MOMENTS
  }
}
