package dev.longbow.core.operator;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.backend.ChunkStream;
import org.apache.spark.sql.types.DataType;
import java.util.List;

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
