package dev.longbow.gpu;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/** Finds a GPU for this JVM. Links no cuDF class until a driver and cuDF's jar have been seen. */
public final class GpuProvider implements BackendProvider {
  private static final Optional<String> MISSING =
      missing(
          Stream.of("/dev/nvidiactl", "/dev/dxg").map(Path::of).anyMatch(Files::exists),
          GpuProvider.class.getResource("/ai/rapids/cudf/Table.class") != null);

  @Override
  public String name() {
    return "gpu";
  }

  /** Where all is present, the first call starts the device, since only that proves it usable. */
  @Override
  public Optional<String> whyUnavailable() {
    if (MISSING.isPresent()) {
      return MISSING;
    }
    SparkEnv env = SparkEnv.get();
    GpuSettings settings = new GpuSettings(env == null ? new SparkConf() : env.conf());
    return settings
        .whyLeftAlone(env != null && env.executorId().equals("driver"))
        .or(() -> DeviceStarter.start(settings));
  }

  @Override
  public Backend open() {
    return device().backend();
  }

  /** The device, its driver and its pools, in one line. Only where the back end can run. */
  public String describe() {
    // One measurement at a time, since tasks would share the bus.
    synchronized (GpuProvider.class) {
      return String.format(
          Locale.ROOT, "%s, uploads at %.1f GB/s", device().description(), device().uploadSpeed());
    }
  }

  /** The device memory that this JVM's kernels hold. Only where the back end can run. */
  public long bytesInUse() {
    return device().bytesInUse();
  }

  private Device device() {
    Optional<String> reason = whyUnavailable();
    if (reason.isPresent()) {
      throw new IllegalStateException("The GPU back end cannot run: " + reason.get());
    }
    return DeviceStarter.started();
  }

  static Optional<String> missing(boolean driver, boolean jar) {
    List<String> missing = new ArrayList<>();
    if (!driver) {
      missing.add(
          "no NVIDIA driver is loaded (there is no /dev/nvidiactl): install one, or give the container a GPU");
    }
    if (!jar) {
      missing.add(
          "cuDF is not on the class path: add the jar ai.rapids:cudf:26.08.1, with the classifier cuda12 or cuda13 to match the driver, to --jars");
    }
    return missing.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", missing));
  }
}
