package dev.longbow.rules.plan;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SparkBatch;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Stands above the rows of a result. To collect them it fetches the batches below, which are
 * smaller, and quicker to send.
 */
public final class LongbowCollectExec extends LongbowExec {
  /** So many values are put into rows sooner than Spark generates the code to. */
  private static final long INTERPRETED_VALUES = 20_000;

  private static final int ROW_OBJECT_BYTES = 56;

  public LongbowCollectExec(SparkPlan rows, Shape shape) {
    super(List.of(), List.of(rows), shape);
  }

  @Override
  public boolean supportsColumnar() {
    return false;
  }

  /** Lets dynamic pruning, which plans a join's side on its own, share the join's broadcast. */
  @Override
  public SparkPlan doCanonicalize() {
    return child(0).canonicalized();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child(0).execute();
  }

  @Override
  public InternalRow[] executeCollect() {
    Supplier<InternalRow[]> collect = this::collect;
    return executeQuery(collect::get);
  }

  /** Spark's limit on results sees only the frames, so a result past it is left to Spark. */
  private InternalRow[] collect() {
    InternalRow[] rows =
        collectWithin(sparkContext().conf().getSizeAsBytes("spark.driver.maxResultSize", "1g"));
    return rows == null ? child(0).executeCollect() : rows;
  }

  private InternalRow @Nullable [] collectWithin(long maxBytes) {
    SparkPlan source = child(0).find(PipelinedExec.class::isInstance).get();
    List<Attribute> columns = Scala.list(output());
    BatchStream batches =
        Frames.read(
            List.of(Frames.collect(Frames.of(FusedPlan.of(source)))).iterator(),
            Columns.typesOf(columns));
    Seq<Expression> bound = Columns.bind(columns, columns);
    UnsafeProjection interpreted = InterpretedUnsafeProjection.createProjection(bound);
    UnsafeProjection generated = null;
    List<InternalRow> rows = new ArrayList<>();
    long bytes = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      long values = ((long) rows.size() + batch.rows()) * columns.size();
      if (generated == null && values > INTERPRETED_VALUES) {
        generated = UnsafeProjection.create(bound);
      }
      UnsafeProjection toRow = generated == null ? interpreted : generated;
      for (Iterator<InternalRow> each = new SparkBatch(batch).rowIterator(); each.hasNext(); ) {
        UnsafeRow row = toRow.apply(each.next());
        bytes += ROW_OBJECT_BYTES + row.getSizeInBytes();
        if (maxBytes > 0 && bytes > maxBytes) {
          return null;
        }
        rows.add(row.copy());
      }
    }
    return rows.toArray(InternalRow[]::new);
  }
}
