package dev.longbow.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.benchmarks.TestData;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class SsbTest {
  private final SparkSession spark = TestData.session();

  @Test
  void scaleTenHasTheSpecificationsSizes() {
    assertThat(SsbFacts.atScale(10))
        .isEqualTo(new SsbFacts(15_000_000, 300_000, 20_000, 800_000, 10_000));
  }

  @Test
  void ordersAreTheLinesOrdersShuffled() {
    for (String table : new Ssb().tables()) {
      new Ssb().generate(spark, table, 0.002).createOrReplaceTempView(table);
    }
    Row joined =
        spark
            .sql(
                """
                select count(distinct o_orderkey), count(*) from lineorder, orders, dates, customer, supplier, part
                where lo_orderkey = o_orderkey and lo_ordtotalprice = o_totalprice
                  and lo_orderdate = d_datekey and lo_custkey = c_custkey
                  and lo_suppkey = s_suppkey and lo_partkey = p_partkey""")
            .first();
    List<Integer> lineKeys = keys("select lo_orderkey from lineorder");
    List<Integer> orderKeys = keys("select o_orderkey from orders");

    assertThat(joined).isEqualTo(RowFactory.create(3000L, (long) lineKeys.size()));
    assertThat(lineKeys).isSorted().hasSizeBetween(11_500, 12_500);
    assertThat(IntStream.range(1, 3000).filter(i -> orderKeys.get(i - 1) < orderKeys.get(i)))
        .as("rises, of which a random order has half")
        .hasSizeBetween(1400, 1600);
  }

  private List<Integer> keys(String sql) {
    return spark.sql(sql).as(Encoders.INT()).collectAsList();
  }
}
