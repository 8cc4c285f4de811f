package dev.longbow.benchmarks;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looser filters for the TPC-DS queries that select nothing from small data, so that the operators
 * above those filters are compared on real rows too.
 */
record Widening(String queries, String regex, String replacement) {
  private static final List<Widening> ALL =
      List.of(
          new Widening("q4", "dyear = 2001 \\+ 1", "dyear = 2001"),
          new Widening("q4", "END\\s+> CASE", "END >= CASE"),
          new Widening("q8 q23a q23b", "count\\(\\*\\) > \\d+", "count(*) > 1"),
          new Widening(
              "q8 q10 q37 q64 q82", "(5\\)|ca_county|i_manufact_id|i_color) IN", "$1 NOT IN"),
          new Widening("q13 q85 q91", "(\\w+\\.)?cd_education_status = '[^']*'", "true"),
          new Widening("q13 q85", "ca_state IN", "ca_state NOT IN"),
          new Widening("q16 q94 q95", "warehouse_sk <>", "warehouse_sk >="),
          new Widening("q16 q94 q95", "(ca_state|web_company_name) =", "$1 <>"),
          new Widening("q17", "d_quarter_name (=|IN) (\\(.*?\\)|'\\w+')", "d_quarter_name > ''"),
          new Widening("q25 q29", "d_(moy|year) (= \\d+|BETWEEN.*|IN .*)", "d_$1 > 0"),
          new Widening("q23a q23b", "\\(50 /", "(5 /"),
          new Widening("q24a q24b q54", "(i_color|s_zip|i_class|ca_county|ca_state) =", "$1 <>"),
          new Widening("q31", "ca_county", "ca_state"),
          new Widening("q32 q92", "i_manufact_id =", "i_manufact_id <"),
          new Widening("q39b", "cov > 1.5", "cov > 1.05"),
          new Widening(
              "q41 q64 q90",
              "(i_manufact_id|i_current_price|wp_char_count) BETWEEN",
              "$1 NOT BETWEEN"),
          new Widening("q44", "ss_store_sk = 4", "ss_store_sk = 1"),
          new Widening("q58", "0\\.9 \\*", "0.1 *"),
          new Widening("q58", "1\\.1 \\*", "10 *"),
          new Widening("q64", "syear = 1999", "syear >= 1999"),
          new Widening("q78", "(ws|cs)_item_sk = ss_item_sk", "$1_item_sk <> ss_item_sk"),
          new Widening("q84 q91 q93", "(ca_city|d_moy|r_reason_desc) =", "$1 <>"));

  /** The query with looser filters, if it needs them. */
  static Optional<Query> of(Query query) {
    String sql = query.sql();
    for (Widening widening : ALL) {
      if (Stream.of(widening.queries.split(" ")).anyMatch(q -> query.name().equals("tpcds." + q))) {
        sql = sql.replaceAll(widening.regex, widening.replacement);
      }
    }
    return sql.equals(query.sql())
        ? Optional.empty()
        : Optional.of(new Query(query.name() + ".widened", sql, query.kind()));
  }
}
