package dev.longbow.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SupportTest {
  private static Expr call(Builtin function, String result, String... arguments) {
    List<Expr> columns =
        Stream.of(arguments).<Expr>map(type -> new Expr.Column(0, DataType.fromDDL(type))).toList();
    return new Expr.Call(function, columns, DataType.fromDDL(result), () -> row -> null, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bigint|float|true", "double|int|true", "decimal(38,2)|double|true",
            "decimal(38,2)|decimal(5,0)|true",
        "decimal(38,23)|double|false", "decimal(9,2)|float|false", "double|decimal(9,2)|false",
            "string|int|false"
      })
  void castsOnlyWhereItRoundsAsSparkDoes(String from, String to, boolean supported) {
    assertThat(Support.evaluates(call(Builtin.CAST, to, from))).isEqualTo(supported);
  }

  @Test
  void declinesAWholeExpressionForOnePart() {
    assertThat(Support.evaluates(new Expr.IsNull(call(Builtin.ADD, "int", "int", "int")))).isTrue();
    assertThat(Support.evaluates(new Expr.IsNull(call(Builtin.OPAQUE, "int", "int")))).isFalse();
    assertThat(
            Support.evaluates(new Expr.IsNull(new Expr.Column(0, DataType.fromDDL("array<int>")))))
        .isFalse();
    assertThat(
            Support.evaluates(new Expr.Literal(UTF8String.blankString(256), DataTypes.StringType)))
        .isTrue();
    assertThat(
            Support.evaluates(new Expr.Literal(UTF8String.blankString(257), DataTypes.StringType)))
        .isFalse();
  }
}
