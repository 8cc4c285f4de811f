package dev.longbow.datasource.index;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.arrow.BoundsCodec;
import dev.longbow.datasource.arrow.BoundsCollector;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.io.DataFile;
import dev.longbow.datasource.io.FileAccess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Describes a run of one file's blocks, reading the columns whose bounds the file lacks. */
record IndexTask(DataFile file, int firstBlock, int endBlock) implements Serializable {
  private static final long BYTES_PER_TASK = 128 << 20;

  /** Cuts a file into tasks, so that a large one keeps many cores busy. */
  static List<IndexTask> split(DataFile file, int blocks) {
    int count = (int) Math.min(blocks, 1 + file.length() / BYTES_PER_TASK);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new IndexTask(
                    file, (int) ((long) blocks * i / count), (int) (blocks * (i + 1L) / count)))
        .toList();
  }

  /** The columns that can have bounds, and in some block have none that can be fully trusted. */
  static List<Integer> lacking(FileLayout layout) {
    return IntStream.range(0, layout.columns().size())
        .filter(column -> hasOrder(layout.columns().get(column).type()))
        .filter(
            column ->
                IntStream.range(0, layout.blockCount())
                    .anyMatch(
                        block -> !isComplete(layout.bounds(block, column), layout.rows(block))))
        .boxed()
        .toList();
  }

  private static boolean hasOrder(@Nullable DataType type) {
    return type != null && Storage.isKey(type);
  }

  private static boolean isComplete(ColumnBounds bounds, long rows) {
    return bounds.trust() != ColumnBounds.Trust.SKIP_ONLY
        && bounds.nullCount() >= 0
        && (bounds.nullCount() == rows || (bounds.min() != null && bounds.max() != null));
  }

  List<IndexEntry.Block> run(FileAccess access) throws IOException {
    List<IndexEntry.Block> blocks = new ArrayList<>();
    try (BlockReader reader = new BlockReader(access, file)) {
      FileLayout layout = reader.layout();
      List<Integer> lacking = lacking(layout);
      List<DataType> types = layout.columns().stream().map(IndexedLayout::boundsType).toList();
      List<BoundsCollector> collectors =
          lacking.stream().map(types::get).map(BoundsCollector::new).toList();
      for (int block = firstBlock; block < endBlock; block++) {
        long rows = layout.rows(block);
        if (rows > 0 && !lacking.isEmpty()) {
          ReadRequest.Slice whole = new ReadRequest.Slice(block, 0, rows);
          reader.read(lacking, whole, (values, i) -> collectors.get(i).add(values));
        }
        ByteArrayOutputStream bounds = new ByteArrayOutputStream();
        long[] bytes = new long[types.size()];
        for (int column = 0; column < bytes.length; column++) {
          int computed = Collections.binarySearch(lacking, column);
          bytes[column] = layout.decodedBytes(block, column);
          BoundsCodec.write(
              bounds,
              types.get(column),
              computed >= 0 ? collectors.get(computed).finish() : layout.bounds(block, column));
        }
        blocks.add(
            new IndexEntry.Block(rows, layout.isSliceable(block), bytes, bounds.toByteArray()));
      }
    }
    return blocks;
  }
}
