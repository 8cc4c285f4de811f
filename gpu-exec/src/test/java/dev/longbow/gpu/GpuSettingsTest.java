package dev.longbow.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class GpuSettingsTest {
  private static final long MIB = 1 << 20;

  private static GpuSettings with(String key, String value) {
    return new GpuSettings(new SparkConf(false).set("spark.executor.cores", "8").set(key, value));
  }

  @Test
  void leavesTheGpuAloneOnAClustersDriver() {
    assertThat(with("spark.master", "yarn").whyLeftAlone(true).orElseThrow()).contains("driver");
    assertThat(with("spark.master", "local-cluster[2,1,1024]").whyLeftAlone(true)).isPresent();
    assertThat(with("spark.master", "yarn").whyLeftAlone(false)).isEmpty();
    assertThat(with("spark.master", "local[*]").whyLeftAlone(true)).isEmpty();
  }

  @Test
  void standsAsideForTheRapidsAccelerator() {
    GpuSettings both =
        with("spark.plugins", "dev.longbow.LongbowPlugin, com.nvidia.spark.SQLPlugin");
    assertThat(both.whyLeftAlone(false).orElseThrow()).contains("RAPIDS Accelerator");
  }

  @Test
  void sharesASmallPoolAmongTheTasks() {
    GpuSettings settings = with(GpuSettings.POOL_SIZE, "1g");
    long pool = settings.poolBytes(80_000 * MIB);
    assertThat(pool).isEqualTo(1024 * MIB);
    assertThat(settings.chunkBytes(pool)).isEqualTo(8 * MIB);
    assertThat(settings.accumulatorBytes(pool)).isEqualTo(64 * MIB);
  }

  @Test
  void countsTheTasksThatCanRunAtOnce() {
    assertThat(with("spark.master", "local[2]").accumulatorBytes(1024 * MIB)).isEqualTo(256 * MIB);
    assertThat(with("spark.task.cpus", "2").accumulatorBytes(1024 * MIB)).isEqualTo(128 * MIB);
  }

  @Test
  void keepsALargePoolWithinCudfsLimits() {
    GpuSettings settings = with("spark.master", "yarn");
    long pool = settings.poolBytes(80_000 * MIB);
    assertThat(pool).isEqualTo(72_000 * MIB);
    assertThat(settings.chunkBytes(pool)).isEqualTo(64 * MIB);
    assertThat(settings.accumulatorBytes(pool)).isEqualTo(1024 * MIB);
  }

  @Test
  void namesASettingThatIsOutOfRange() {
    assertThatThrownBy(() -> with(GpuSettings.POOL_SIZE, "20g").poolBytes(15_000 * MIB))
        .hasMessage("spark.longbow.gpu.poolSize is 20480 MiB, but must be at most 15000 MiB here");
    assertThatThrownBy(() -> with(GpuSettings.CHUNK_SIZE, "4k").chunkBytes(1024 * MIB))
        .hasMessageContaining("chunkSize");
    assertThatThrownBy(() -> with(GpuSettings.CONCURRENT_TASKS, "0").concurrentTasks())
        .hasMessageContaining("concurrentTasks");
  }

  @Test
  void theManualListsEverySetting() throws IOException, IllegalAccessException {
    Set<Object> keys = new HashSet<>();
    for (Field field : GpuSettings.class.getDeclaredFields()) {
      if (field.getType() == String.class) {
        keys.add(field.get(null));
      }
    }
    assertEquals(
        keys,
        Files.readAllLines(Path.of("../docs/gpu.md")).stream()
            .filter(line -> line.startsWith("| `spark.longbow.gpu."))
            .map(line -> line.split("`", -1)[1])
            .collect(Collectors.toSet()));
  }
}
