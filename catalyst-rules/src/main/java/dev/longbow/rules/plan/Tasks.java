package dev.longbow.rules.plan;

import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.ForeignBatch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SparkBatch;
import dev.longbow.rules.Scala;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Runs Java code on the partitions of RDDs, and adapts batch streams to Spark's iterators. */
final class Tasks {
  private Tasks() {}

  /** A task's work: from its inputs to a source of results that ends with null. */
  interface Work<T, U> extends PartitionEvaluatorFactory<T, U> {
    Supplier<@Nullable U> start(int partition, List<Iterator<T>> inputs);

    @Override
    default PartitionEvaluator<T, U> createEvaluator() {
      return (partition, inputs) -> iterate(start(partition, Scala.list(inputs)));
    }
  }

  /** Maps one RDD, or zips two. */
  static <T, U> RDD<U> run(List<RDD<T>> inputs, Class<U> type, Work<T, U> work) {
    return inputs.size() == 1
        ? inputs.get(0).mapPartitionsWithEvaluator(work, ClassTag.apply(type))
        : inputs.get(0).zipPartitionsWithEvaluator(inputs.get(1), work, ClassTag.apply(type));
  }

  static Supplier<@Nullable ColumnarBatch> toSpark(
      BatchStream batches, List<DataType> failingTypes) {
    return () -> {
      Batch batch = batches.next();
      return batch == null ? null : new SparkBatch(batch, failingTypes);
    };
  }

  /** The batches of any columnar node. The request reaches a scan when it opens a reader. */
  static BatchStream fromSpark(
      Iterator<ColumnarBatch> batches, List<DataType> types, ScanRequest request) {
    Scratch scratch = new Scratch();
    return () -> {
      ColumnarBatch batch = request.during(() -> batches.hasNext() ? batches.next() : null);
      if (batch == null) {
        return null;
      }
      return batch instanceof SparkBatch ours
          ? ours.unwrap()
          : new ForeignBatch(batch, types, scratch);
    };
  }

  private static <U> Iterator<U> iterate(Supplier<@Nullable U> source) {
    return new AbstractIterator<>() {
      private @Nullable U pending;

      @Override
      public boolean hasNext() {
        if (pending == null) {
          pending = source.get();
        }
        return pending != null;
      }

      @Override
      public U next() {
        U next = hasNext() ? pending : null;
        if (next == null) {
          throw new NoSuchElementException();
        }
        pending = null;
        return next;
      }
    };
  }
}
