package dev.longbow.datasource.scan;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.prune.Values;
import dev.longbow.datasource.schema.Widening;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Answers counts, minimums and maximums, grouped by path columns, where footers prove them. */
final class MetadataAggregate {
  private final Candidates candidates;
  private final StructType table;
  private final Aggregation aggregation;
  private final List<StructField> inputs = new ArrayList<>();
  private final List<Integer> keys = new ArrayList<>();

  /** For each function, the input that it looks at; negative for {@code count(*)}. */
  private final List<Integer> operands = new ArrayList<>();

  private StructType output = new StructType();

  MetadataAggregate(Candidates candidates, StructType table, Aggregation aggregation) {
    this.candidates = candidates;
    this.table = table;
    this.aggregation = aggregation;
  }

  /** The scan that yields the answer; empty if rows must be read for it. */
  Optional<AnswerScan> answer(Pushed pushed) {
    if (!Arrays.stream(aggregation.groupByExpressions()).allMatch(this::addKey)
        || !Arrays.stream(aggregation.aggregateExpressions()).allMatch(this::addFunction)) {
      return Optional.empty();
    }
    List<ScanColumn> columns =
        candidates.columns(new StructType(inputs.toArray(StructField[]::new)));
    Selection selection = new Selection(candidates, columns, List.of(), Long.MAX_VALUE);
    Map<List<@Nullable Object>, InternalRow> groups = new LinkedHashMap<>();
    if (keys.isEmpty()) {
      groups.put(List.of(), emptyGroup(List.of()));
    }
    for (Selection.Kept file : selection.kept()) {
      List<@Nullable Object> key = new ArrayList<>();
      keys.forEach(input -> key.add(file.bound().constants().get(input)));
      InternalRow group = groups.computeIfAbsent(key, this::emptyGroup);
      for (Slice slice : file.slices()) {
        for (int function = 0; function < operands.size(); function++) {
          if (!update(group, function, file.bound(), slice)) {
            return Optional.empty();
          }
        }
      }
    }
    String description =
        pushed.describe(candidates)
            + ", PushedAggregates: "
            + Arrays.stream(aggregation.aggregateExpressions()).map(Expression::describe).toList()
            + ", PushedGroupBy: "
            + Arrays.stream(aggregation.groupByExpressions()).map(Expression::describe).toList();
    return Optional.of(
        new AnswerScan(output, List.copyOf(groups.values()), description, selection.counts()));
  }

  private boolean addKey(Expression expression) {
    int input = addInput(expression);
    if (input < 0 || candidates.pathIndex(inputs.get(input).name()) < 0) {
      return false;
    }
    DataType type = inputs.get(input).dataType();
    keys.add(input);
    output = output.add(inputs.get(input).name(), type);
    return Storage.isKey(type) && !Widening.isFloating(type) && !(type instanceof BinaryType);
  }

  private boolean addFunction(AggregateFunc function) {
    boolean counts = function instanceof Count count && !count.isDistinct();
    boolean extreme = function instanceof Min || function instanceof Max;
    int input = counts || extreme ? addInput(function.children()[0]) : -1;
    if (input < 0 && !(function instanceof CountStar)) {
      return false;
    }
    DataType type = extreme ? inputs.get(input).dataType() : DataTypes.LongType;
    operands.add(input);
    output = output.add(function.describe(), type, extreme);
    return Storage.isKey(type);
  }

  /** The position among the inputs of a top-level column; negative for anything else. */
  private int addInput(Expression expression) {
    if (!(expression instanceof NamedReference reference)
        || reference.fieldNames().length != 1
        || table.getFieldIndex(reference.fieldNames()[0]).isEmpty()) {
      return -1;
    }
    inputs.add(table.apply(reference.fieldNames()[0]));
    return inputs.size() - 1;
  }

  private InternalRow emptyGroup(List<@Nullable Object> key) {
    InternalRow row = new GenericInternalRow(output.size());
    for (int i = 0; i < output.size(); i++) {
      if (i < key.size()) {
        row.update(i, key.get(i));
      } else if (!output.fields()[i].nullable()) {
        row.setLong(i, 0);
      }
    }
    return row;
  }

  /** Takes a block into account; false if its statistics do not tell. */
  private boolean update(InternalRow group, int index, BoundFile file, Slice block) {
    AggregateFunc function = aggregation.aggregateExpressions()[index];
    int at = keys.size() + index;
    if (function instanceof CountStar) {
      group.setLong(at, group.getLong(at) + block.rows());
      return true;
    }
    ColumnBounds bounds = file.bounds(block.block(), operands.get(index));
    if (bounds.nullCount() >= block.rows()) {
      return true;
    }
    if (function instanceof Count) {
      group.setLong(at, group.getLong(at) + block.rows() - bounds.nullCount());
      return bounds.nullCount() >= 0;
    }
    DataType type = output.fields()[at].dataType();
    Object bound = function instanceof Min ? bounds.min() : bounds.max();
    if (bound == null
        || bounds.trust() != Trust.EXACT
        || (bounds.mayHoldNaN() && Widening.isFloating(type))
        || Values.hasManyForms(bound)) {
      return false;
    }
    int sign = function instanceof Min ? -1 : 1;
    if (group.isNullAt(at) || Integer.signum(Values.compare(bound, group.get(at, type))) == sign) {
      group.update(at, bound);
    }
    return true;
  }
}
