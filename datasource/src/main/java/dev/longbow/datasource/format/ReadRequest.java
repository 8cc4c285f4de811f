package dev.longbow.datasource.format;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.spark.sql.types.DataType;

/**
 * What to read from one file.
 *
 * @param columns the batches' columns; may be empty
 * @param slices in the file's order
 * @param batchRows the most rows in one batch; fewer where values are large
 * @param pruner for skipping inside a block, by page, dictionary or Bloom filter
 * @param caseSensitive how the names of struct fields match
 */
public record ReadRequest(
    List<Column> columns, List<Slice> slices, int batchRows, Pruner pruner, boolean caseSensitive) {
  private static final int CACHED_COLUMN_BYTES = 512 << 10;
  private static final int FEWEST_ROWS_CACHED = 256;

  /**
   * How many values of a size stay in a core's cache, unless that is too few to be worth a batch.
   */
  public static int rowsCached(double bytesPerValue) {
    return (int) Math.max(FEWEST_ROWS_CACHED, CACHED_COLUMN_BYTES / bytesPerValue);
  }

  /**
   * A column by its index in the layout. Its type is the file's own with leaves unchanged, except
   * that a struct at any depth may leave out fields, order them otherwise, or name ones that the
   * file lacks, which read as null.
   */
  public record Column(int index, DataType type) {}

  /** Rows of one block, counted from its start. */
  public record Slice(int block, long firstRow, long rows) {}

  /** The scan's filter, as a format sees it. Columns are indexes in the layout. */
  public interface Pruner {
    Pruner NONE =
        new Pruner() {
          @Override
          public List<Integer> columns() {
            return List.of();
          }

          @Override
          public boolean mayMatch(IntFunction<ColumnBounds> bounds) {
            return true;
          }

          @Override
          public boolean mayMatch(int column, Predicate<Object> mayHold) {
            return true;
          }
        };

    /** The columns that the filter looks at. */
    List<Integer> columns();

    /** False only if no row within these bounds can pass. */
    boolean mayMatch(IntFunction<ColumnBounds> bounds);

    /**
     * False only if no row can pass, given a test that is false for Catalyst values that the column
     * certainly does not hold.
     */
    boolean mayMatch(int column, Predicate<Object> mayHold);
  }
}
