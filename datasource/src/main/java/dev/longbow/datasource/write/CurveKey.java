package dev.longbow.datasource.write;

import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import java.util.stream.IntStream;
import java.util.List;
import org.apache.spark.sql.types.StringType;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.AbstractDataType;

/** The value that an interleaved write sorts by: a Hilbert curve over each column's ranks. */
final class CurveKey {
  /** Sampled strings are cut to this length, which bounds the driver's memory. */
  private static final int SAMPLED_LENGTH = 512;

  private CurveKey() {}

  /** Samples the input and returns a bigint that generated code computes without boxing. */
  static Column of(Dataset<Row> input, List<Attribute> keys) {
    List<KeySample> samples =
        KeySample.take(input.select(keys.stream().map(CurveKey::sampled).toArray(Column[]::new)));
    HilbertCurve curve = new HilbertCurve(keys.size());
    Expression cell =
        IntStream.range(0, keys.size())
            .mapToObj(axis -> share(curve, axis, keys.get(axis), samples))
            .reduce(BitwiseOr::new)
            .orElseThrow();
    return ExpressionUtils.column(call(curve, "position", cell));
  }

  private static Column sampled(Attribute key) {
    Column column = ExpressionUtils.column(key);
    return key.dataType() instanceof StringType || key.dataType() instanceof BinaryType
        ? column.substr(1, SAMPLED_LENGTH)
        : column;
  }

  private static Expression share(
      HilbertCurve curve, int axis, Attribute key, List<KeySample> samples) {
    DataType type = key.dataType();
    ColumnRanks ranks =
        new ColumnRanks(
            type,
            samples.stream().flatMap(sample -> sample.column(axis, type)).toList(),
            curve.side(),
            rank -> curve.spread(axis, rank));
    Expression ofValue = call(ranks, ColumnRanks.isLong(type) ? "ofLong" : "ofValue", key);
    Expression ofNull = new Literal(ranks.ofNull(), DataTypes.LongType);
    return new Coalesce(asScala(List.of(ofValue, ofNull)).toSeq());
  }

  /** A call that is null where its argument is. */
  private static Expression call(Object target, String method, Expression argument) {
    return new Invoke(
        Literal.fromObject(target),
        method,
        DataTypes.LongType,
        asScala(List.of(argument)).toSeq(),
        asScala(List.<AbstractDataType>of()).toSeq(),
        /* propagateNull= */ true,
        /* returnNullable= */ false,
        /* isDeterministic= */ true);
  }
}
