package dev.longbow.it.contract;

import dev.longbow.core.backend.AggregateCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Each {@link AggregateCall.Kind} as its Javadoc words it. */
final class ReferenceAggregates {
  private ReferenceAggregates() {}

  static Rows aggregate(Rows input, List<Integer> keys, List<AggregateCall> calls) {
    List<DataType> types = new ArrayList<>(keys.stream().map(input.types()::get).toList());
    calls.forEach(call -> types.addAll(call.outputs()));
    List<Object[]> result = new ArrayList<>();
    for (List<Object[]> group :
        keys.isEmpty() ? List.of(input.rows()) : Reference.groups(input, keys)) {
      Object[] row = keys.stream().map(key -> group.get(0)[key]).toArray();
      for (AggregateCall call : calls) {
        row =
            Rows.concat(
                row,
                apply(
                    call,
                    group.stream()
                        .map(all -> call.arguments().stream().map(i -> all[i]).toArray())
                        .toList()));
      }
      result.add(row);
    }
    return new Rows(types, result);
  }

  private static Object[] apply(AggregateCall call, List<Object[]> rows) {
    List<Object[]> present =
        rows.stream().filter(row -> row.length == 0 || row[0] != null).toList();
    Stream<Object[]> counting = rows.stream().filter(row -> Boolean.TRUE.equals(row[1]));
    Stream<Object[]> keyed = rows.stream().filter(row -> row[1] != null);
    return switch (call.kind()) {
      case COUNT -> new Object[] {(long) present.size()};
      case SUM -> new Object[] {present.isEmpty() ? null : sum(present)};
      case DECIMAL_SUM ->
          decimalSum(present, counting.findAny().isPresent(), (DecimalType) call.outputs().get(0));
      case MIN ->
          present.stream()
              .reduce((a, b) -> Values.compare(b[0], a[0]) < 0 ? b : a)
              .orElse(new Object[1]);
      case MAX ->
          present.stream()
              .reduce((a, b) -> Values.compare(b[0], a[0]) > 0 ? b : a)
              .orElse(new Object[1]);
      case BIT_AND -> bitwise(present, (a, b) -> a & b);
      case BIT_OR -> bitwise(present, (a, b) -> a | b);
      case BIT_XOR -> bitwise(present, (a, b) -> a ^ b);
      case FIRST -> counting.findFirst().orElse(new Object[] {null, false});
      case LAST -> counting.reduce((a, b) -> b).orElse(new Object[] {null, false});
      case MIN_BY ->
          keyed.reduce((a, b) -> Values.compare(b[1], a[1]) <= 0 ? b : a).orElse(new Object[2]);
      case MAX_BY ->
          keyed.reduce((a, b) -> Values.compare(b[1], a[1]) >= 0 ? b : a).orElse(new Object[2]);
      case MOMENTS -> keyed.reduce(new Object[] {0.0, 0.0, 0.0}, ReferenceAggregates::mergeMoments);
    };
  }

  private static Object[] bitwise(List<Object[]> rows, BinaryOperator<Long> operator) {
    return new Object[] {rows.stream().map(row -> (Long) row[0]).reduce(operator).orElse(null)};
  }

  private static Object sum(List<Object[]> rows) {
    if (rows.get(0)[0] instanceof Double) {
      return rows.stream().map(row -> (Double) row[0]).reduce(0.0, Double::sum);
    }
    return rows.stream().mapToLong(row -> ((Number) row[0]).longValue()).sum();
  }

  private static Object[] decimalSum(List<Object[]> rows, boolean overflowed, DecimalType type) {
    Optional<BigDecimal> sum =
        rows.stream().map(row -> ((Decimal) row[0]).toJavaBigDecimal()).reduce(BigDecimal::add);
    if (overflowed
        || sum.filter(value -> value.setScale(type.scale()).precision() > type.precision())
            .isPresent()) {
      return new Object[] {null, true};
    }
    return new Object[] {sum.map(Decimal::apply).orElse(null), false};
  }

  private static Object[] mergeMoments(Object[] left, Object[] right) {
    double n = (double) left[0] + (double) right[0];
    double delta = (double) right[1] - (double) left[1];
    double share = n == 0 ? 0 : delta / n;
    return new Object[] {
      n,
      (double) left[1] + share * (double) right[0],
      (double) left[2] + (double) right[2] + delta * share * (double) left[0] * (double) right[0]
    };
  }
}
