package dev.longbow.rules.translate;

import dev.longbow.core.expr.RowAggregates;
import dev.longbow.core.vector.RowWidths;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.rules.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * Aggregate functions, run by the expressions that define them.
 *
 * @param update bound to the buffer and then the input; the other two to the buffer alone
 */
public record SparkAggregates(
    List<DataType> buffer, Seq<Expression> initial, Seq<Expression> update, Seq<Expression> finish)
    implements RowAggregates {

  public static RowAggregates of(List<AggregateExpression> calls, List<Attribute> input) {
    List<Attribute> buffer = new ArrayList<>();
    List<Expression> initial = new ArrayList<>();
    List<Expression> update = new ArrayList<>();
    List<Expression> finish = new ArrayList<>();
    for (AggregateExpression call : calls) {
      // A long result would be copied for each row of a batch.
      if (!(call.aggregateFunction() instanceof DeclarativeAggregate function)
          || RowWidths.varies(call.dataType())
          || call.isDistinct()
          || call.filter().isDefined()
          || !function.children().forall(SparkAggregates::isPlain)) {
        throw new Declined("the window function " + call.aggregateFunction().prettyName());
      }
      buffer.addAll(Scala.list(function.aggBufferAttributes()));
      initial.addAll(Scala.list(function.initialValues()));
      update.addAll(Scala.list(function.updateExpressions()));
      finish.add(function.evaluateExpression());
    }
    return new SparkAggregates(
        buffer.stream().map(Attribute::dataType).toList(),
        Scala.seq(initial),
        Columns.bind(update, Stream.concat(buffer.stream(), input.stream()).toList()),
        Columns.bind(finish, buffer));
  }

  private static boolean isPlain(Expression argument) {
    return !argument.exists(
        node ->
            !Storage.isKey(node.dataType())
                || node instanceof PlanExpression<?>
                || Translator.isExternal(node));
  }

  @Override
  public List<DataType> types() {
    return Scala.list(finish).stream().map(Expression::dataType).toList();
  }

  @Override
  public State start() {
    InternalRow state = new SpecificInternalRow(Scala.seq(buffer));
    MutableProjection resetting = MutableProjection.create(initial).target(state);
    MutableProjection adding = MutableProjection.create(update).target(state);
    MutableProjection finishing = MutableProjection.create(finish);
    JoinedRow both = new JoinedRow();
    resetting.apply(state);
    return new State() {
      @Override
      public void reset() {
        resetting.apply(state);
      }

      @Override
      public void add(InternalRow row) {
        adding.apply(both.apply(state, row));
      }

      @Override
      public void appendTo(List<VectorBuilder> results) {
        InternalRow values = finishing.apply(state);
        for (int i = 0; i < results.size(); i++) {
          results.get(i).appendFrom(values, i);
        }
      }
    };
  }
}
