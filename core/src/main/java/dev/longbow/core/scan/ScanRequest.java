package dev.longbow.core.scan;

import dev.longbow.core.expr.Expr;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline asks of the Longbow scan below it. Spark's scan node lies between the two and has
 * no way to pass this on, so it travels with the task's thread.
 *
 * @param batchRows the most rows in one batch
 * @param filter over the scan's output columns; rows where it is not true may be left out
 */
public record ScanRequest(int batchRows, @Nullable Expr filter) {
  public static final ScanRequest DEFAULT = new ScanRequest(4096, null);

  private static final ThreadLocal<ScanRequest> CURRENT = ThreadLocal.withInitial(() -> DEFAULT);

  /** The request for a reader that is being created on this thread. */
  public static ScanRequest current() {
    return CURRENT.get();
  }

  /** Runs code that may create the scan's reader. */
  public <T> T during(Supplier<T> action) {
    ScanRequest outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return action.get();
    } finally {
      CURRENT.set(outer);
    }
  }
}
