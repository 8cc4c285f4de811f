package dev.longbow.rules.plan;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SparkBatch;
import dev.longbow.rules.Scala;
import dev.longbow.rules.translate.Columns;
import dev.longbow.rules.translate.Projections;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * The last step of an aggregate without keys: merges each task's one row, by Spark's own
 * expressions. When the result is collected the driver does so, which saves a shuffle and a job.
 */
public final class LongbowTotalExec extends LongbowExec {
  /** More rows than this are merged by a task, to keep within the driver's limit on results. */
  private static final int MAX_COLLECTED_ROWS = 10_000;

  private final String functions;
  private final Merger merger;
  private transient @Nullable RDD<byte[]> partials;
  private transient @Nullable RDD<byte[]> shuffled;
  private transient @Nullable List<byte[]> collected;

  /** Each list of expressions is bound to the result of the one before. */
  public LongbowTotalExec(
      String functions,
      Seq<Expression> initial,
      Seq<Expression> merge,
      Seq<Expression> finish,
      Seq<Expression> results,
      SparkPlan child,
      Shape shape) {
    super(List.of(functions, initial, merge, finish, results), List.of(child), shape);
    this.functions = functions;
    merger = new Merger(initial, merge, finish, results);
  }

  /** For an aggregate whose functions are all declarative and in their final mode. */
  public static SparkPlan of(HashAggregateExec aggregate) {
    List<Expression> initial = new ArrayList<>();
    List<Expression> merge = new ArrayList<>();
    List<Expression> finish = new ArrayList<>();
    List<Attribute> buffers = new ArrayList<>();
    List<Attribute> partials = new ArrayList<>();
    for (AggregateExpression call : Scala.list(aggregate.aggregateExpressions())) {
      DeclarativeAggregate function = (DeclarativeAggregate) call.aggregateFunction();
      initial.addAll(Scala.list(function.initialValues()));
      merge.addAll(Scala.list(function.mergeExpressions()));
      finish.add(function.evaluateExpression());
      buffers.addAll(Scala.list(function.aggBufferAttributes()));
      partials.addAll(Scala.list(function.inputAggBufferAttributes()));
    }
    SparkPlan total =
        new LongbowTotalExec(
            aggregate.aggregateExpressions().mkString("[", ", ", "]"),
            Scala.seq(initial),
            Columns.bind(merge, Stream.concat(buffers.stream(), partials.stream()).toList()),
            Columns.bind(finish, buffers),
            Columns.bind(
                Scala.list(aggregate.resultExpressions()),
                Scala.list(aggregate.aggregateAttributes())),
            aggregate.child(),
            new Shape(aggregate.output(), SinglePartition$.MODULE$, Scala.seq(List.of())));
    // Adaptive execution takes the topmost node with the aggregate's link for the whole aggregate.
    total.copyTagsFrom(aggregate);
    return total;
  }

  @Override
  public boolean supportsColumnar() {
    return false;
  }

  @Override
  public InternalRow[] executeCollect() {
    Supplier<InternalRow[]> collect = this::collect;
    return executeQuery(collect::get);
  }

  private InternalRow[] collect() {
    if (partials().getNumPartitions() > MAX_COLLECTED_ROWS) {
      return super.executeCollect();
    }
    BatchStream rows = Frames.read(collected().iterator(), types());
    try {
      return new InternalRow[] {merger.total(rows)};
    } catch (RuntimeException failure) {
      // In a task it fails again, wrapped as Spark's own would be.
      return super.executeCollect();
    }
  }

  /** Kept as Spark keeps a shuffle's files: a second action does not read the input again. */
  private synchronized List<byte[]> collected() {
    if (collected == null) {
      collected = List.of(Frames.collect(partials()));
    }
    return collected;
  }

  private synchronized RDD<byte[]> inOneTask() {
    if (collected != null) {
      return sparkContext().parallelize(Scala.seq(collected), 1, ClassTag.apply(byte[].class));
    }
    if (shuffled == null) {
      shuffled = partials().repartition(1, null);
    }
    return shuffled;
  }

  @Override
  public InternalRow[] executeTake(int rows) {
    return rows == 0 ? new InternalRow[0] : executeCollect();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    Merger own = merger;
    List<DataType> types = types();
    return Tasks.run(
        List.of(inOneTask()),
        InternalRow.class,
        (partition, inputs) -> {
          InternalRow total =
              own.total(Frames.read(CollectionConverters.asJava(inputs.get(0)), types));
          return new ArrayDeque<>(List.of(total))::poll;
        });
  }

  private synchronized RDD<byte[]> partials() {
    if (partials == null) {
      // The child yields rows if the operators were switched off after this node was planned.
      partials =
          Frames.of(
              FusedPlan.of(
                  child(0).supportsColumnar() ? child(0) : new RowToColumnarExec(child(0))));
    }
    return partials;
  }

  private List<DataType> types() {
    return Columns.typesOf(Scala.list(child(0).output()));
  }

  @Override
  public Iterator<Object> stringArgs() {
    return Scala.<Object>seq(List.of("functions=" + functions)).iterator();
  }

  private record Merger(
      Seq<Expression> initial,
      Seq<Expression> merge,
      Seq<Expression> finish,
      Seq<Expression> results)
      implements Serializable {
    InternalRow total(BatchStream partials) {
      InternalRow buffer = new InterpretedProjection(initial).apply(new GenericInternalRow(0));
      InterpretedProjection merging = new InterpretedProjection(merge);
      for (Batch batch = partials.next(); batch != null; batch = partials.next()) {
        for (int row = 0; row < batch.rows(); row++) {
          buffer = merging.apply(new JoinedRow(buffer, new SparkBatch(batch).getRow(row)));
        }
      }
      InternalRow finished = new InterpretedProjection(finish).apply(buffer);
      if (results.forall(Merger::isColumn)) {
        return InterpretedUnsafeProjection.createProjection(results).apply(finished);
      }
      DataType[] types =
          Scala.list(results).stream().map(Expression::dataType).toArray(DataType[]::new);
      return UnsafeProjection.create(types).apply(Projections.of(results).apply(finished));
    }

    private static boolean isColumn(Expression result) {
      return (result instanceof Alias alias ? alias.child() : result) instanceof BoundReference;
    }
  }
}
