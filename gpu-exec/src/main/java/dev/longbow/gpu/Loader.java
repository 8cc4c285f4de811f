package dev.longbow.gpu;

import ai.rapids.cudf.ColumnVector;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gathers batches on the host until they are worth a launch, and only then asks for the device. */
final class Loader implements ChunkStream {
  /** Rows staged at a time: few enough to stay in the CPU's cache between decoding and staging. */
  static final int PIECE_ROWS = 1 << 14;

  private final Device device;
  private final BatchStream batches;
  private final List<DataType> types;
  private final List<StagedInput> staged;
  private final Scratch scratch = new Scratch();
  private final Ops last = new Ops();
  private @Nullable Batch batch;
  private int position;
  private int pieceRows = PIECE_ROWS;
  private int stagedRows;
  private long stagedBytes;

  Loader(Device device, BatchStream batches, List<DataType> types) {
    this.device = device;
    this.batches = batches;
    this.types = types;
    staged = types.stream().map(StagedInput::new).toList();
  }

  @Override
  public @Nullable Chunk next() {
    last.close();
    staged.forEach(StagedInput::clear);
    stagedRows = 0;
    stagedBytes = 0;
    while (stagedRows < device.chunkRows() && stagedBytes < device.chunkBytes()) {
      if (batch != null && position < batch.rows()) {
        stage(
            batch,
            Math.min(
                Math.min(pieceRows, batch.rows() - position), device.chunkRows() - stagedRows));
      } else {
        batch = batches.next();
        position = 0;
        if (batch == null) {
          break;
        }
      }
    }
    return stagedRows == 0 ? null : device.call(this::upload);
  }

  /** Stages the next rows of the batch; or none, if they are too large, and then asks for fewer. */
  private void stage(Batch source, int count) {
    List<Vector> piece = piece(source, count);
    long[] sizes = piece.stream().mapToLong(StagedInput::deviceBytes).toArray();
    long bytes = Arrays.stream(sizes).sum();
    if (bytes > device.chunkBytes() && count > 1) {
      pieceRows = count / 2;
      return;
    }
    if (bytes < device.chunkBytes() / 4) {
      pieceRows = Math.min(PIECE_ROWS, 2 * pieceRows);
    }
    for (int column = 0; column < types.size(); column++) {
      staged.get(column).append(piece.get(column), sizes[column]);
    }
    position += count;
    stagedRows += count;
    stagedBytes += bytes;
  }

  private List<Vector> piece(Batch source, int count) {
    IntStream columns = IntStream.range(0, types.size());
    if (count == source.rows()) {
      return columns.mapToObj(source::column).toList();
    }
    int[] rows = scratch.ints(count);
    Arrays.setAll(rows, row -> position + row);
    return columns
        .mapToObj(column -> source.column(column, rows, count, scratch.child(column)))
        .toList();
  }

  private Chunk upload() {
    try (Ops ops = new Ops()) {
      List<ColumnVector> columns = staged.stream().map(column -> column.upload(ops)).toList();
      return last.keep(new StoredChunk(device, types, stagedRows, columns));
    }
  }

  @Override
  public void close() {
    staged.forEach(StagedInput::close);
    last.close();
  }
}
