package dev.longbow.core.expr;

import dev.longbow.core.vector.VectorBuilder;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** Some aggregate functions that take in a row at a time. */
public interface RowAggregates extends Serializable {
  List<DataType> types();

  /** Compiles the functions for one thread, with no row added yet. */
  State start();

  /** The functions' buffers. */
  interface State {
    void reset();

    void add(InternalRow row);

    /** Appends each function's value so far to its column. */
    void appendTo(List<VectorBuilder> results);
  }
}
