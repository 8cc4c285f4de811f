package dev.longbow.core.pipeline;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendProvider;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks the back end for a pipeline, in the JVM that runs it. */
public final class Backends {
  private static final Logger LOG = LoggerFactory.getLogger(Backends.class);
  private static final Map<String, BackendProvider> PROVIDERS =
      ServiceLoader.load(BackendProvider.class, Backends.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .collect(Collectors.toMap(BackendProvider::name, provider -> provider));
  private static final AtomicBoolean ANNOUNCED = new AtomicBoolean();

  /** The values of {@code spark.longbow.backend}. */
  public enum Choice {
    AUTO,
    GPU,
    CPU
  }

  private Backends() {}

  /** The GPU if it is wanted, present and able to run the work; else the CPU. */
  static Backend open(Choice choice, Predicate<Backend> canRun) {
    if (choice != Choice.CPU) {
      Optional<String> obstacle = provider("gpu").whyUnavailable();
      if (obstacle.isEmpty()) {
        Backend gpu = provider("gpu").open();
        if (canRun.test(gpu)) {
          return gpu;
        }
      } else if (choice == Choice.GPU) {
        throw new IllegalStateException(
            "spark.longbow.backend is gpu, but this executor cannot use one: " + obstacle.get());
      } else if (!ANNOUNCED.getAndSet(true)) {
        LOG.info("Longbow runs on the CPU: {}", obstacle.get());
      }
    }
    return provider("cpu").open();
  }

  private static BackendProvider provider(String name) {
    return Objects.requireNonNull(
        PROVIDERS.get(name),
        () -> "Longbow's jar lacks the service entry of its " + name + " back end");
  }
}
