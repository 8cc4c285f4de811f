package dev.longbow.core.backend;

/**
 * A back end could not allocate memory. An {@link Accumulator#add} that throws this has left the
 * kernel as it was, so the chunk can be offered again.
 */
public final class BackendFullException extends RuntimeException {
  public BackendFullException(String message) {
    super(message);
  }
}
