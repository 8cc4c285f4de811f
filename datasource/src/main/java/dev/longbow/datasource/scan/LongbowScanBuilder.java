package dev.longbow.datasource.scan;

import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.prune.Predicates;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes what Spark offers to push down, in Spark's order: filters, aggregate, limit, columns. */
final class LongbowScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownRequiredColumns {
  /** Files this many times the broadcast threshold can still have columns that fit under it. */
  private static final int BUILD_SIDE_FACTOR = 8;

  private final StructType table;
  private final ReadOptions options;
  private Candidates candidates;
  private StructType wanted;
  private List<Predicate> predicates = List.of();
  private long limit = Long.MAX_VALUE;
  private @Nullable Aggregation answered;
  private Optional<AnswerScan> answer = Optional.empty();
  private boolean aggregates;

  LongbowScanBuilder(StructType table, ReadOptions options, List<PathTest> pathTests) {
    this.table = table;
    this.options = options;
    this.wanted = table;
    this.candidates = Candidates.all(TableFiles.list(options), table);
    if (options.pruning()) {
      for (PathTest test : pathTests) {
        candidates = candidates.matching(test);
      }
    }
  }

  /**
   * Gives back all but the predicates that paths settle. A table that may be a join's build side
   * gives those back too: Spark prunes the other side only if this one keeps a filter node.
   */
  @Override
  public Predicate[] pushPredicates(Predicate[] offered) {
    if (!options.pruning()) {
      return offered;
    }
    Predicates translator = new Predicates(table);
    predicates = Arrays.stream(offered).filter(p -> translator.implied(p).isPresent()).toList();
    candidates = candidates.matching(predicates);
    boolean mayBuild =
        candidates.fileBytes() / BUILD_SIDE_FACTOR <= options.conf().autoBroadcastJoinThreshold();
    return Arrays.stream(offered)
        .filter(predicate -> mayBuild || !candidates.allPass(predicate))
        .toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed().printable().toArray(Predicate[]::new);
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    if (!aggregation.equals(answered)) {
      answered = aggregation;
      answer =
          trustsRowCounts()
              ? new MetadataAggregate(candidates, table, aggregation).answer(pushed())
              : Optional.empty();
    }
    return answer.isPresent();
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    aggregates = supportCompletePushDown(aggregation);
    return aggregates;
  }

  @Override
  public boolean pushLimit(int rows) {
    if (aggregates || !trustsRowCounts()) {
      return false;
    }
    limit = Math.min(limit, rows);
    return true;
  }

  /** Where damage is passed over, a file may yield fewer rows than its footer says. */
  private boolean trustsRowCounts() {
    return options.pruning() && !options.tolerance().corrupt() && !options.tolerance().missing();
  }

  @Override
  public void pruneColumns(StructType required) {
    wanted = required;
  }

  @Override
  public Scan build() {
    return aggregates ? answer.orElseThrow() : new LongbowScan(candidates, wanted, pushed());
  }

  private Pushed pushed() {
    return new Pushed(predicates, limit);
  }
}
