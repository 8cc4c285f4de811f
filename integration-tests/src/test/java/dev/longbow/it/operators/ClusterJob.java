package dev.longbow.it.operators;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The driver of {@link ClusterTest}: two executor JVMs, one of which dies in mid-query. */
final class ClusterJob {
  private static final String JOIN =
      "select d.name, count(*), sum(a.v), max(b.s) from facts a join facts b on a.k = b.id"
          + " join dims d on a.v = d.id group by d.name order by d.name";

  private ClusterJob() {}

  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    view(
        spark,
        "facts",
        spark
            .range(0, 200_000, 1, 4)
            .selectExpr("id", "id * 7 % 150000 k", "id % 50 v", "string(id % 977) s"));
    view(spark, "dims", spark.range(40).selectExpr("id", "'n' || id % 9 name"));
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "100k");
    spark.conf().set("spark.longbow.operatorMemory", "300k");
    for (String sql :
        List.of(
            "select s, id from facts where v = 3 order by s, id",
            "select v, id, sum(k) over (partition by v order by id) from facts where id < 999",
            "select * from (select id, rank() over (partition by s order by k) r from facts) where r < 3",
            "select v, size(collect_set(s)), count(*) from facts where k not in (select id from dims) group by v")) {
      System.out.println("ran " + Outcome.agreed(spark, sql).names());
    }

    Outcome expected = Outcome.of(spark, JOIN, false);
    AtomicBoolean killed = new AtomicBoolean();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                boolean readsShuffle =
                    end.taskMetrics() != null
                        && end.taskMetrics().shuffleReadMetrics().recordsRead() > 0;
                if (readsShuffle && !killed.getAndSet(true)) {
                  ProcessHandle.current().children().findFirst().orElseThrow().destroyForcibly();
                }
              }
            });
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    Outcome actual = Outcome.of(spark, JOIN, true);
    System.out.println(
        "killed "
            + killed.get()
            + ", same rows "
            + actual.rows().equals(expected.rows())
            + " "
            + actual.names());
    spark.stop();
  }

  private static void view(SparkSession spark, String name, Dataset<Row> rows) {
    String path = Path.of(name).toAbsolutePath().toString();
    rows.write().format("longbow").save(path);
    spark.read().format("longbow").load(path).createOrReplaceTempView(name);
  }
}
