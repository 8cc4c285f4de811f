package dev.longbow.core.expr;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Spark's own code for one function. */
public interface RowFunction extends Serializable {
  /** Compiles the function for one thread. This is slow, so do it when first needed. */
  Compiled compile();

  /** The function, ready to run. */
  interface Compiled {
    /** Catalyst's value for a row of arguments, valid until the next call. */
    @Nullable Object apply(InternalRow arguments);
  }
}
