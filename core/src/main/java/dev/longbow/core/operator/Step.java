package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** One relational operator, described on the driver and run in tasks on any back end. */
public interface Step extends Serializable {
  List<DataType> output();

  /** Whether the back end can compute this; that it can hold the types is checked elsewhere. */
  default boolean runsOn(Backend backend) {
    return true;
  }

  /** Whether some row may raise an error in one of its expressions. */
  default boolean canFail() {
    return false;
  }

  ChunkStream open(ChunkStream input, OperatorContext context);

  /**
   * The input column that an output column repeats, if leaving out input rows does nothing but
   * leave out the output rows made from them. Negative otherwise.
   */
  default int origin(int column) {
    return -1;
  }
}
