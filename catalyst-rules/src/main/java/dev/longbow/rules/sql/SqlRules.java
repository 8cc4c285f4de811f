package dev.longbow.rules.sql;

import org.apache.spark.sql.SparkSessionExtensions;

/** The rules that make more of SQL reach the {@code longbow} source. */
public final class SqlRules {
  private SqlRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    // Among the hints, because Spark's own rule for paths fails before a resolution rule runs.
    extensions.injectHintResolutionRule(PathQueries::new);
    extensions.injectResolutionRule(CatalogWrites::new);
    extensions.injectPlanNormalizationRule(CatalogReads::new);
    extensions.injectPreCBORule(session -> new PathFilters());
    extensions.injectPreCBORule(session -> new BooleanOperands());
    extensions.injectPreCBORule(session -> new SubqueryScans());
  }
}
