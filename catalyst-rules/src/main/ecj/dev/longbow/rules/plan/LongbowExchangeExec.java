package dev.longbow.rules.plan;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Map;
import scala.math.BigInt;
import sun.reflect.ReflectionFactory;

/**
 * Shuffles batches. It extends Spark's node, from which it takes all that adaptive execution
 * expects of an exchange.
 *
 * <p>javac rejects every subclass of Spark's {@code Exchange}, whose final {@code
 * withNewChildrenInternal} has an erased signature. So the Eclipse compiler builds this one class
 * first, and the work lies behind {@link Transport}.
 */
public final class LongbowExchangeExec extends ShuffleExchangeExec {
  /** Packs batches into the rows that Spark's shuffle carries, and unpacks them. */
  public interface Transport extends Serializable {
    RDD<InternalRow> pack(ShuffleExchangeExec exchange);

    ShuffleDependency<Object, InternalRow, InternalRow> shuffle(ShuffleExchangeExec exchange);

    RDD<ColumnarBatch> unpack(ShuffleExchangeExec exchange, RDD<InternalRow> packed);
  }

  private static final String ROWS = "numOutputRows";

  /** By their number of parameters. Making one defines a class. */
  private static final ConcurrentMap<Integer, Constructor<?>> CONSTRUCTORS =
      new ConcurrentHashMap<>();

  private Transport transport;
  private volatile @Nullable Map<String, SQLMetric> metrics;
  private transient @Nullable RDD<InternalRow> packed;
  private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  /** Never runs: see {@link #create}. */
  private LongbowExchangeExec() {
    super(null, null, null, null);
  }

  /** A node with the arguments of Spark's, or of another of these, over a new child. */
  public static LongbowExchangeExec like(
      ShuffleExchangeExec other, SparkPlan child, Transport transport) {
    Object[] arguments = new Object[other.productArity()];
    Arrays.setAll(
        arguments, i -> other.productElement(i) == other.child() ? child : other.productElement(i));
    return create(arguments, transport);
  }

  /** Runs Spark's constructor on a new node by reflection, as its parameters vary between lines. */
  private static LongbowExchangeExec create(Object[] arguments, Transport transport) {
    try {
      LongbowExchangeExec node =
          (LongbowExchangeExec)
              CONSTRUCTORS
                  .computeIfAbsent(arguments.length, LongbowExchangeExec::constructor)
                  .newInstance(arguments);
      node.transport = transport;
      return node;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }

  private static Constructor<?> constructor(int parameters) {
    Constructor<?> spark =
        Arrays.stream(ShuffleExchangeExec.class.getConstructors())
            .filter(each -> each.getParameterCount() == parameters)
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodError("ShuffleExchangeExec.<init>"));
    return ReflectionFactory.getReflectionFactory()
        .newConstructorForSerialization(LongbowExchangeExec.class, spark);
  }

  @Override
  public synchronized RDD<InternalRow> inputRDD() {
    if (packed == null) {
      packed = transport.pack(this);
    }
    return packed;
  }

  @Override
  public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    if (dependency == null) {
      dependency = transport.shuffle(this);
    }
    return dependency;
  }

  /** Spark declares rows here, but takes what it gets as batches when the exchange is columnar. */
  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs) {
    RDD<?> batches = transport.unpack(this, super.getShuffleRDD(specs));
    return (RDD<InternalRow>) batches;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return transport.unpack(this, super.doExecute());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException(nodeName() + " yields batches, not rows");
  }

  /** Spark's own count would be that of the packed rows. */
  @Override
  public Statistics runtimeStatistics() {
    Statistics counted = super.runtimeStatistics();
    return counted.copy(
        counted.sizeInBytes(),
        Option.apply(BigInt.apply(longMetric(ROWS).value())),
        counted.attributeStats(),
        counted.isRuntime());
  }

  /** Never waits for the node's lock once made, as a sampling job can hold that for long. */
  @Override
  @SuppressWarnings("unchecked")
  public Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      synchronized (this) {
        if (metrics == null) {
          metrics =
              super.metrics()
                  .$plus(
                      new Tuple2<>(
                          ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows")));
        }
      }
    }
    return metrics;
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public String nodeName() {
    return "LongbowExchange";
  }

  @Override
  public SparkPlan makeCopy(Object[] arguments) {
    SparkPlan copy =
        session() == null
            ? create(arguments, transport)
            : session().withActive(() -> create(arguments, transport));
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public SparkPlan clone() {
    SparkPlan copy = like(this, (SparkPlan) child().clone(), transport);
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public ShuffleExchangeExec withNewChildInternal(SparkPlan newChild) {
    return like(this, newChild, transport);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof LongbowExchangeExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LongbowExchangeExec && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode() + 1;
  }
}
