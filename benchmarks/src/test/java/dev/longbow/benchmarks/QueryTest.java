package dev.longbow.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueryTest {
  @Test
  void tiesAreBrokenBeforeTheLimit() {
    assertThat(query("select a, b from t ORDER BY f(a) desc\nLIMIT 100").withTiesBroken(2))
        .isEqualTo("select a, b from t ORDER BY f(a) desc, 1, 2\nLIMIT 100");
  }

  @Test
  void anInnerOrderByIsNotTheQuerys() {
    Query query = query("select * from (select rank() over (order by a) r from t) where r < 3");
    assertThat(query.orderBy()).isEmpty();
    assertThat(query.withTiesBroken(1)).isEqualTo(query.sql());
  }

  @Test
  void aNameSelectsWholeParts() {
    assertThat(Queries.named("ssb")).hasSize(13);
    assertThat(Queries.named("tpch")).hasSize(22);
    assertThat(Queries.named("tpcds")).hasSize(103);
    assertThat(Queries.named("ssb.3")).hasSize(4);
    assertThat(Queries.named("tpch.q1")).map(Query::name).containsExactly("tpch.q1");
  }

  private static Query query(String sql) {
    return new Query("test.query", sql, Query.Kind.TIED);
  }
}
