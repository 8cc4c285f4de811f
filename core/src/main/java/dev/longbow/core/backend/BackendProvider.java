package dev.longbow.core.backend;

import java.util.Optional;

/** Finds a back end on this machine. Loading a provider must link no optional library. */
public interface BackendProvider {
  /** {@code cpu} or {@code gpu}. */
  String name();

  /** What this JVM lacks and how to get it; empty if the back end can run. Quick, and cached. */
  Optional<String> whyUnavailable();

  /** The back end for the calling task, or for the calling thread outside any task. */
  Backend open();
}
