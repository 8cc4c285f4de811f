package dev.longbow.core.operator;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.memory.SpillFile;
import dev.longbow.core.partition.HashPartitioner;
import dev.longbow.core.partition.Partitioner;
import dev.longbow.core.partition.Splitter;
import dev.longbow.core.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** Rows spread over spill files by the hash of their keys, to be worked on a file at a time. */
final class SpillPartitions {
  static final int COUNT = 16;

  private final List<DataType> types;
  private final Partitioner partitioner;
  private final List<SpillFile> files;

  /** Each depth of recursion hashes differently, and none as the exchange before it did. */
  SpillPartitions(OperatorContext context, List<DataType> types, List<Integer> keys, int depth) {
    this.types = types;
    partitioner = new HashPartitioner(keys, COUNT, 0x9E3779B9 * (depth + 1));
    files = Stream.generate(() -> context.newSpillFile(types)).limit(COUNT).toList();
  }

  void write(ChunkStream chunks) {
    FrameWriter encoder = new FrameWriter();
    Splitter splitter = new Splitter(Chunks.toHost(chunks), types, partitioner);
    for (Batch batch = splitter.next(); batch != null; batch = splitter.next()) {
      files.get(splitter.partition()).write(batch, encoder);
    }
  }

  List<SpillFile> finish() {
    files.forEach(SpillFile::finish);
    return files;
  }
}
