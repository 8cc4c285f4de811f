package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.memory.Reservation;
import java.util.function.DoubleSupplier;

/**
 * Tells an accumulator once, early in its input, how large it will become. Growing by steps, it
 * would allocate and copy several times as much as it ends up holding.
 */
final class Forecast {
  /**
   * A wrong forecast wastes at most the inverse of this, and only memory that Spark has granted.
   */
  private static final double SHARE_SEEN = 1.0 / 8;

  private static final double MARGIN = 1.05;

  /** An accumulator that keeps fewer of its rows than this is levelling off. */
  private static final double STEADY_GROWTH = 0.9;

  private final DoubleSupplier shareRead;
  private boolean done;

  /** Takes how much of the task's input has been read, or zero if its size is unknown. */
  Forecast(DoubleSupplier shareRead) {
    this.shareRead = shareRead;
  }

  static Forecast none() {
    return new Forecast(() -> 0);
  }

  void abandon() {
    done = true;
  }

  void advise(Accumulator accumulator, long rowsAdded, Reservation memory) {
    double share = shareRead.getAsDouble();
    if (done || share < SHARE_SEEN) {
      return;
    }
    done = true;
    double times = MARGIN / share;
    if (times > 2
        && accumulator.rows() >= STEADY_GROWTH * rowsAdded
        && memory.cover((long) (accumulator.sizeInBytes() * times))) {
      accumulator.expect(times);
    }
  }
}
