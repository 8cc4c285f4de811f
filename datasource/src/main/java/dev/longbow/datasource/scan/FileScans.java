package dev.longbow.datasource.scan;

import dev.longbow.core.vector.BatchStream;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.prune.Pruning;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads single files for a scan that Spark lists and splits itself. */
public final class FileScans implements Serializable {
  private final List<ScanColumn> columns;
  private final int storedCount;
  private final boolean caseSensitive;

  /** Batches have the columns of {@code stored}, then those of {@code fromPath}. */
  public FileScans(StructType stored, StructType fromPath, boolean caseSensitive) {
    this.columns =
        Stream.concat(
                Stream.of(stored.fields())
                    .map(f -> new ScanColumn(f, ScanColumn.Source.FILE, null)),
                Stream.of(fromPath.fields())
                    .map(f -> new ScanColumn(f, ScanColumn.Source.PATH, null)))
            .toList();
    this.storedCount = stored.size();
    this.caseSensitive = caseSensitive;
  }

  /** The stream does not close the file. */
  public BatchStream read(
      FileAccess.Opened file,
      FileLayout layout,
      List<Slice> slices,
      InternalRow pathValues,
      int batchRows,
      Pruning pruning)
      throws IOException {
    List<@Nullable Object> constants = new ArrayList<>(Collections.nCopies(storedCount, null));
    for (int i = 0; i < pathValues.numFields(); i++) {
      DataType type = columns.get(storedCount + i).field().dataType();
      constants.add(pathValues.isNullAt(i) ? null : pathValues.get(i, type));
    }
    BoundFile bound = new Binder(columns, caseSensitive).bind(file.file(), layout, constants);
    List<Slice> kept =
        slices.stream().filter(slice -> pruning.mayMatch(bound.evidence(slice.block()))).toList();
    return new TableBatches(columns, bound, file.source(), kept, batchRows, pruning);
  }
}
