package dev.longbow.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.longbow.core.backend.BackendProvider;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GpuProviderTest {
  @Test
  void namesEachThingThatIsMissing() {
    assertThat(GpuProvider.missing(true, true)).isEmpty();
    assertThat(GpuProvider.missing(false, true).orElseThrow())
        .contains("NVIDIA driver")
        .doesNotContain("cuDF");
    assertThat(GpuProvider.missing(true, false).orElseThrow())
        .contains("ai.rapids:cudf")
        .doesNotContain("NVIDIA driver");
    assertThat(GpuProvider.missing(false, false).orElseThrow())
        .contains("NVIDIA driver", "ai.rapids:cudf");
  }

  @Test
  void loadsAndDeclinesWithoutCudf() throws Exception {
    URL classes = GpuProvider.class.getProtectionDomain().getCodeSource().getLocation();
    try (WithoutCudf loader = new WithoutCudf(classes)) {
      BackendProvider provider =
          ServiceLoader.load(BackendProvider.class, loader).stream()
              .map(ServiceLoader.Provider::get)
              .filter(found -> found.name().equals("gpu"))
              .findAny()
              .orElseThrow();
      assertThat(provider.getClass().getClassLoader()).isSameAs(loader);
      assertThat(provider.whyUnavailable().orElseThrow()).contains("cuDF is not on the class path");
      assertThatThrownBy(provider::open)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("ai.rapids:cudf");
      assertThat(loader.refused).isEmpty();
    }
  }

  @Tag("slow")
  @Test
  void cudfWithoutADriverSaysSo() {
    assumeFalse(
        Files.exists(Path.of("/proc/driver/nvidia")) || Files.exists(Path.of("/dev/dxg")),
        "this machine has a driver");
    assertThat(DeviceStarter.start(new GpuSettings(new SparkConf(false))).orElseThrow())
        .startsWith("cuDF could not start: ");
  }

  /** Loads this module afresh, as on a class path that lacks cuDF. */
  private static final class WithoutCudf extends URLClassLoader {
    private final List<String> refused = new ArrayList<>();

    WithoutCudf(URL classes) {
      super(new URL[] {classes}, GpuProviderTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith("ai.rapids.")) {
        refused.add(name);
        throw new ClassNotFoundException(name);
      }
      if (!name.startsWith("dev.longbow.gpu.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }

    @Override
    public @Nullable URL getResource(String name) {
      return name.startsWith("ai/rapids/") ? null : super.getResource(name);
    }
  }
}
