package dev.longbow.datasource.index;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.listing.Layouts;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;

/** Reads columns of one file outside any query, in the file's own types and with no filter. */
public final class BlockReader implements Closeable {
  private static final int BATCH_ROWS = 8192;

  private final FileAccess access;
  private final FileLayout layout;
  private final FileAccess.Opened opened;

  public BlockReader(FileAccess access, DataFile file) throws IOException {
    this.access = access;
    this.layout = Layouts.read(access, file).orElseThrow(() -> Layouts.notData(file));
    this.opened = access.open(file);
  }

  FileLayout layout() {
    return layout;
  }

  /** Gives {@code sink} each vector with its column's position in {@code columns}. */
  public void read(List<Integer> columns, ReadRequest.Slice slice, ObjIntConsumer<Vector> sink)
      throws IOException {
    List<ReadRequest.Column> typed =
        columns.stream()
            .map(
                i ->
                    new ReadRequest.Column(
                        i, Objects.requireNonNull(layout.columns().get(i).type())))
            .toList();
    ReadRequest request =
        new ReadRequest(
            typed, List.of(slice), BATCH_ROWS, ReadRequest.Pruner.NONE, /* caseSensitive= */ true);
    try (FileBatches batches = layout.read(opened.source(), request)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int i = 0; i < columns.size(); i++) {
          sink.accept(batch.column(i), i);
        }
      }
    }
    access.checkUnchanged(opened);
  }

  @Override
  public void close() throws IOException {
    opened.source().close();
  }
}
