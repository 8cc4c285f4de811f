package dev.longbow.gpu;

import ai.rapids.cudf.Cuda;
import ai.rapids.cudf.NativeDepsLoader;
import ai.rapids.cudf.PinnedMemoryPool;
import ai.rapids.cudf.Rmm;
import ai.rapids.cudf.RmmAllocationMode;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the JVM's one device, once. */
final class DeviceStarter {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceStarter.class);

  private static @Nullable Device device;
  private static @Nullable String failure;

  private DeviceStarter() {}

  /** Why the device cannot be used, if it cannot. */
  static synchronized Optional<String> start(GpuSettings settings) {
    if (device == null && failure == null) {
      try {
        device = open(settings);
        LOG.info("Longbow uses {}", device.description());
      } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
        failure =
            "cuDF could not start: " + Objects.requireNonNullElse(e.getMessage(), e.toString());
      }
    }
    return device == null ? Optional.ofNullable(failure) : device.whyLost();
  }

  static synchronized Device started() {
    return Objects.requireNonNull(device);
  }

  private static Device open(GpuSettings settings) {
    if (!NativeDepsLoader.libraryLoaded()) {
      throw new IllegalStateException(
          "its native libraries did not load (the log says why); they need glibc 2.28, and 1.2 GB in a java.io.tmpdir that allows execution");
    }
    int driver = Cuda.getDriverVersion();
    int runtime = Cuda.getRuntimeVersion();
    if (driver / 1000 < runtime / 1000) {
      throw new IllegalStateException(
          "its jar needs a driver for CUDA "
              + runtime / 1000
              + ", and "
              + (driver == 0
                  ? "libcuda.so.1 was not found"
                  : "this one is for CUDA " + version(driver))
              + ": install a driver, or use the jar whose classifier matches it");
    }
    if (Rmm.isInitialized()) {
      throw new IllegalStateException("another library in this JVM already owns its memory pool");
    }
    int index = assignedDevice();
    Cuda.setDevice(index);
    long pool = settings.poolBytes(Cuda.memGetInfo().free);
    long pinned = settings.pinnedBytes();
    String description =
        String.format(
            Locale.ROOT,
            "GPU %d (compute capability %d.%d, %d MiB), driver for CUDA %s, cuDF on CUDA %s, pool %d MiB, pinned pool %d MiB",
            index,
            Cuda.getComputeCapabilityMajor(),
            Cuda.getComputeCapabilityMinor(),
            Cuda.memGetInfo().total >> 20,
            version(driver),
            version(runtime),
            pool >> 20,
            pinned >> 20);
    Device opened = new Device(settings, pool, description);
    Rmm.initialize(RmmAllocationMode.CUDA_ASYNC, null, pool);
    if (pinned > 0) {
      PinnedMemoryPool.initialize(pinned, index);
    }
    // A device too old for this cuDF fails only when a kernel is launched.
    try (Ops ops = new Ops()) {
      ops.rowNumbers(1);
      Cuda.DEFAULT_STREAM.sync();
    }
    return opened;
  }

  /** Where the executor sees one device, it has been isolated and Spark's address is the host's. */
  private static int assignedDevice() {
    TaskContext task = TaskContext.get();
    ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
    return Cuda.getDeviceCount() == 1 || gpus == null ? 0 : Integer.parseInt(gpus.addresses()[0]);
  }

  private static String version(int cuda) {
    return cuda / 1000 + "." + cuda % 1000 / 10;
  }
}
