package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.it.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs a Spark that retries tasks, so it writes from a JVM of its own. */
@Tag("slow")
class RetryTest extends WriteTestBase {
  @Test
  void retriedTasksLeaveEachRowOnce() throws IOException, InterruptedException {
    Path log = temp.resolve("log");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Sessions.ROOT.resolve("config/spark-jvm.args").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Job.class.getName(),
                table())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();

    assertThat(child.waitFor()).as(Files.readString(log)).isZero();
    assertThat(log).content().contains("failed half way");
    assertThat(idsOf(read())).isEqualTo(idsOf(ids(0, 1000)));
    assertThat(files()).hasSize(10);
  }

  static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      SparkSession spark =
          SparkSession.builder()
              .master("local[2, 2]")
              .config("spark.ui.enabled", false)
              .getOrCreate();
      FilterFunction<Row> failsOnce =
          row -> {
            if (row.getLong(0) % 500 == 250 && TaskContext.get().attemptNumber() == 0) {
              throw new IOException("failed half way");
            }
            return true;
          };
      write(spark.range(0, 1000, 1, 2).toDF().filter(failsOnce))
          .option("maxRecordsPerFile", 100)
          .save(arguments[0]);
      spark.stop();
    }
  }
}
