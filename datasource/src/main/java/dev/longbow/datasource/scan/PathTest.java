package dev.longbow.datasource.scan;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** A filter on path columns that only Spark can evaluate. Equal tests pass the same files. */
public interface PathTest {
  /** The names of the columns that it looks at. */
  List<String> columns();

  /** False only if no row with these Catalyst values of those columns can pass. */
  boolean mayMatch(InternalRow values);
}
