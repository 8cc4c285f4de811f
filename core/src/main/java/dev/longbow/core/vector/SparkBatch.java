package dev.longbow.core.vector;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A {@link Batch} on its way through Spark's plan, its columns still unread. */
public final class SparkBatch extends ColumnarBatch {
  private final Batch batch;
  private final List<DataType> failingTypes;

  public SparkBatch(Batch batch) {
    this(batch, List.of());
  }

  /**
   * For a batch with deferred columns that can fail. Spark fetches every column but may read only
   * some of its rows, so an error waits until the row that raises it is read.
   *
   * @param failingTypes the types of all columns
   */
  public SparkBatch(Batch batch, List<DataType> failingTypes) {
    super(new ColumnVector[batch.columnCount()], batch.rows());
    this.batch = batch;
    this.failingTypes = failingTypes;
  }

  public Batch unwrap() {
    return batch;
  }

  @Override
  public ColumnVector column(int ordinal) {
    try {
      return batch.column(ordinal);
    } catch (RuntimeException e) {
      if (failingTypes.isEmpty() || !(e instanceof SparkThrowable)) {
        throw e;
      }
      return new RowByRowVector(
          failingTypes.get(ordinal),
          row -> batch.column(ordinal, new int[] {row}, 1, new Scratch()));
    }
  }

  @Override
  public Iterator<InternalRow> rowIterator() {
    fetchAll();
    return super.rowIterator();
  }

  @Override
  public InternalRow getRow(int row) {
    fetchAll();
    return super.getRow(row);
  }

  private void fetchAll() {
    if (columns.length > 0 && columns[0] == null) {
      Arrays.setAll(columns, this::column);
    }
  }

  @Override
  public void close() {}

  @Override
  public void closeIfFreeable() {}
}
