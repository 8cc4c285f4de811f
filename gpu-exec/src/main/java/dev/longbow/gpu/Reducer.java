package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import dev.longbow.core.backend.AggregateCall;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * An aggregate as a state of some columns. Every input row starts as a state, perhaps of a narrower
 * type, so one operation both aggregates and merges. States of earlier rows always come first.
 */
interface Reducer {
  /** The number of columns in the state. */
  int width();

  List<ColumnVector> start(List<ColumnVector> arguments, int rows, Ops ops);

  /** The state of each group, which is at hand once the grouping has run. */
  Supplier<List<ColumnVector>> reduce(List<ColumnVector> state, Grouping grouping, Ops ops);

  List<ColumnVector> finish(List<ColumnVector> state, Ops ops);

  static Reducer of(AggregateCall call, List<DataType> input) {
    return switch (call.kind()) {
      case COUNT, SUM -> new SumReducer(call);
      case DECIMAL_SUM ->
          new DecimalSumReducer(
              (DecimalType) input.get(call.arguments().get(0)), call.outputs().get(0));
      case MIN, MAX, FIRST, LAST, MIN_BY, MAX_BY -> new PickReducer(call);
      case MOMENTS, BIT_AND, BIT_OR, BIT_XOR ->
          throw new IllegalArgumentException("The GPU has no " + call.kind());
    };
  }
}
