package dev.longbow.rules.parquet;

import dev.longbow.core.expr.Expr;
import dev.longbow.datasource.prune.Predicates;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.ExecSubqueryExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** What a scan may skip by, as expressions over the columns that it reads. */
final class ScanFilters implements Serializable {
  private final List<Expr> planned;

  /** The columns that are compared with a subquery, whose value is known only later. */
  private final Set<String> late = new HashSet<>();

  ScanFilters(FileSourceScanExec scan) {
    List<Predicate> predicates = new ArrayList<>();
    for (Expression filter : CollectionConverters.asJava(scan.dataFilters())) {
      if (ExecSubqueryExpression.hasSubquery(filter)) {
        CollectionConverters.asJava(filter.references().toSeq()).stream()
            .filter(column -> survivesConversion(column.dataType()))
            .forEach(column -> late.add(column.name()));
      } else if (filter.deterministic()) {
        Option<Predicate> translated = DataSourceV2Strategy$.MODULE$.translateFilterV2(filter);
        if (translated.isDefined()) {
          predicates.add(translated.get());
        }
      }
    }
    planned = new Predicates(scan.requiredSchema()).implied(predicates);
  }

  /** Spark's late filters hold Java's dates and strings, which lose some values on the way. */
  private static boolean survivesConversion(DataType type) {
    return type instanceof NumericType;
  }

  /** The planned filters, and those of Spark's that have the subqueries' values filled in. */
  List<Expr> with(Seq<Filter> pushed, StructType stored) {
    List<Predicate> resolved =
        CollectionConverters.asJava(pushed).stream()
            .filter(filter -> late.containsAll(List.of(filter.references())))
            .map(Filter::toV2)
            .toList();
    return Stream.concat(planned.stream(), new Predicates(stored).implied(resolved).stream())
        .toList();
  }
}
