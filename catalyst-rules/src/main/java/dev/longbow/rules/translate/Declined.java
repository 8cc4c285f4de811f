package dev.longbow.rules.translate;

/** Why a node stays with Spark. */
public final class Declined extends RuntimeException {
  public Declined(String reason) {
    super(reason, null, false, false);
  }

  public static void unless(boolean acceptable, String reason) {
    if (!acceptable) {
      throw new Declined(reason);
    }
  }
}
