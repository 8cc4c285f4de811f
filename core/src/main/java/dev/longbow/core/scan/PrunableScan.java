package dev.longbow.core.scan;

import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Scan;

/** A scan whose readers yield {@link SparkBatch}es and honour {@link ScanRequest}. */
public interface PrunableScan extends Scan {
  /** No fewer than the rows that it yields, if metadata already at hand tells. */
  OptionalLong maxRows();

  /** No fewer than the distinct values of an output column, null included, if metadata tells. */
  OptionalLong maxDistinctValues(int column);
}
