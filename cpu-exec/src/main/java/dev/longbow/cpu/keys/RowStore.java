package dev.longbow.cpu.keys;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Vector;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Rows copied out of their batches. */
public final class RowStore {
  private final List<StoredColumn> columns;
  private int size;

  /** With {@code numbersStrings}, strings that repeat come back dictionary-encoded. */
  public RowStore(List<DataType> types, boolean numbersStrings) {
    columns = types.stream().map(type -> new StoredColumn(type, numbersStrings)).toList();
  }

  public int size() {
    return size;
  }

  public long sizeInBytes() {
    long total = 0;
    for (StoredColumn column : columns) {
      total += column.sizeInBytes();
    }
    return total;
  }

  /** Makes room for so many times the rows. */
  public void expect(double times) {
    columns.forEach(column -> column.expect(times));
  }

  public void append(Batch batch) {
    for (int i = 0; i < columns.size() && batch.rows() > 0; i++) {
      columns.get(i).append(batch.column(i));
    }
    size = Math.addExact(size, batch.rows());
  }

  /** One column of the rows so far, without a copy. */
  public Vector column(int ordinal) {
    return columns.get(ordinal).build();
  }

  public List<Vector> columns() {
    return columns.stream().map(StoredColumn::build).toList();
  }
}
