package dev.longbow.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.BoundedBatches;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Vectors;
import java.util.ArrayDeque;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class BoundedBatchesTest {
  @Test
  void aLongConstantIsSpeltOutForFewRowsAtOnce() {
    int rows = 16_000;
    Vector text = Vectors.single(DataTypes.BinaryType, new byte[200_000]);
    Batch whole =
        Batch.of(
            rows,
            List.of(
                new IntVector(DataTypes.IntegerType, rows, Rows.first(rows), null),
                new DictionaryVector(rows, Rows.zeros(rows), text, null)));
    BatchStream pieces = new BoundedBatches(new ArrayDeque<>(List.of(whole))::poll);
    int seen = 0;
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      assertTrue(piece.rows() < 50);
      assertEquals(seen, piece.column(0).getInt(0));
      seen += piece.rows();
    }
    assertEquals(rows, seen);
  }
}
