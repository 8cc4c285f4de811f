package dev.longbow.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.test.MetricsAsserts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class HdfsTest extends RemoteReads {
  private static MiniDFSCluster cluster;

  @BeforeAll
  static void start(@TempDir Path storage) throws IOException {
    cluster = new MiniDFSCluster.Builder(new Configuration(), storage.toFile()).build();
    cluster.waitActive();
  }

  @AfterAll
  static void stop() {
    cluster.shutdown();
  }

  @Override
  String newRoot() {
    return cluster.getURI() + "/" + UUID.randomUUID();
  }

  @Override
  Map<String, String> settings() {
    return Map.of();
  }

  @Override
  long bytesServed() {
    return FileSystem.getGlobalStorageStatistics().get("hdfs").getLong("bytesRead");
  }

  @Override
  long readsServed() {
    String source = cluster.getDataNodes().get(0).getMetrics().name();
    return MetricsAsserts.getLongCounter("BlocksRead", MetricsAsserts.getMetrics(source));
  }

  @Test
  void splitsPreferTheMachinesThatStoreThem() {
    String root = newRoot();
    spark.range(0, 5, 1, 1).write().parquet(root);
    assertThat(scans(reader().load(root)).get(0).inputPartitions().head().preferredLocations())
        .hasSize(1);
  }
}
