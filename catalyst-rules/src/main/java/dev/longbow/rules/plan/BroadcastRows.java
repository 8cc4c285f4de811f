package dev.longbow.rules.plan;

import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.pipeline.Pipeline;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.RowBuffer;
import java.util.Iterator;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.UnsafeHashedRelation;
import org.apache.spark.sql.execution.joins.ValueRowWithKeyIndex;
import scala.jdk.javaapi.CollectionConverters;

/** The rows of Spark's broadcast hash table, passed through a pipeline that adds computed keys. */
record BroadcastRows(Broadcast<HashedRelation> broadcast, Pipeline pipeline)
    implements SharedJoinStep.BuildRows {
  @Override
  public BatchStream open() {
    Iterator<InternalRow> rows = rows(broadcast.value().asReadOnlyCopy());
    RowBuffer buffer = new RowBuffer(pipeline.input());
    return pipeline.run(
        request ->
            () -> {
              buffer.clear();
              while (buffer.rows() < ScanRequest.DEFAULT.batchRows() && rows.hasNext()) {
                buffer.append(rows.next());
              }
              return buffer.rows() == 0 ? null : buffer.build();
            },
        null);
  }

  private static Iterator<InternalRow> rows(HashedRelation relation) {
    // Of Spark's two tables, one can list its values and the other only its distinct keys.
    return CollectionConverters.asJava(
        relation instanceof UnsafeHashedRelation
            ? relation.valuesWithKeyIndex().map(ValueRowWithKeyIndex::getValue)
            : relation.keys().<InternalRow>flatMap(relation::get));
  }
}
