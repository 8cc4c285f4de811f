package dev.longbow.core.operator;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.vector.Batch;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Computes every deferred column for every row, to raise the errors that Spark raises there. */
public record EvaluateAllStep(List<DataType> output) implements Step {
  @Override
  public ChunkStream open(ChunkStream input, OperatorContext context) {
    return Chunks.map(
        input,
        chunk -> {
          Batch batch = chunk.toHost();
          for (int i = 0; i < output.size(); i++) {
            batch.column(i);
          }
          return chunk;
        });
  }
}
