package dev.longbow.cli;

/** The arguments are not what a command takes. */
public final class UsageException extends IllegalArgumentException {
  public UsageException(String message) {
    super(message);
  }
}
