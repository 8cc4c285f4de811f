package dev.longbow.core.vector;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A {@link Batch} on its way through Spark's plan, its columns still unread. */
public final class SparkBatch extends ColumnarBatch {
  private final Batch batch;

  public SparkBatch(Batch batch) {
    super(new ColumnVector[batch.columnCount()], batch.rows());
    this.batch = batch;
  }

  public Batch unwrap() {
    return batch;
  }

  @Override
  public ColumnVector column(int ordinal) {
    return batch.column(ordinal);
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
      Arrays.setAll(columns, batch::column);
    }
  }

  @Override
  public void close() {}

  @Override
  public void closeIfFreeable() {}
}
