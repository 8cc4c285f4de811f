package dev.longbow.cpu;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendProvider;
import java.util.Optional;

/** The back end that every machine has. */
public final class CpuProvider implements BackendProvider {
  @Override
  public String name() {
    return CpuBackend.NAME;
  }

  @Override
  public Optional<String> whyUnavailable() {
    return Optional.empty();
  }

  @Override
  public Backend open() {
    return new CpuBackend();
  }
}
