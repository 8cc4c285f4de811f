package dev.longbow.gpu;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import org.jspecify.annotations.Nullable;

/** A chunk of any length, in pieces of bounded size. */
final class Slices implements ChunkStream {
  private final GpuChunk whole;
  private final int pieceRows;
  private final Ops last = new Ops();
  private int position;

  Slices(GpuChunk whole, int pieceRows) {
    this.whole = whole;
    this.pieceRows = pieceRows;
  }

  @Override
  public @Nullable Chunk next() {
    last.close();
    if (position == whole.rows()) {
      return null;
    }
    int start = position;
    position += Math.min(pieceRows, whole.rows() - start);
    return whole.device().call(() -> whole.slice(start, position, last));
  }

  @Override
  public void close() {
    last.close();
    position = whole.rows();
  }
}
