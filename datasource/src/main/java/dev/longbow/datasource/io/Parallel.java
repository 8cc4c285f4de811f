package dev.longbow.datasource.io;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Background threads for work that waits on a file system. */
public final class Parallel {
  static final ExecutorService THREADS = Executors.newCachedThreadPool(Parallel::daemon);

  /** A function that does I/O. */
  public interface Step<T, R> {
    R apply(T item) throws IOException;
  }

  private Parallel() {}

  /**
   * The results in the items' order. The caller is one of the threads; a failure stops them all.
   */
  public static <T, R> List<R> map(List<T> items, int threads, Step<T, R> step) throws IOException {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              results.set(i, step.apply(items.get(i)));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } finally {
            next.set(items.size());
          }
        };
    List<Future<?>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, items.size()); i++) {
      others.add(THREADS.submit(work));
    }
    try {
      work.run();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    for (Future<?> other : others) {
      await(other);
    }
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  /** Waits for a result, and throws its failure as it was raised. */
  static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for a file system");
    } catch (ExecutionException e) {
      Throwable cause =
          e.getCause() instanceof UncheckedIOException wrapper ? wrapper.getCause() : e.getCause();
      if (cause instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw cause instanceof IOException io ? io : new IOException(cause);
    }
  }

  private static Thread daemon(Runnable work) {
    // Inherited thread-locals would keep the first caller's session alive.
    Thread thread = new Thread(null, work, "longbow-io", 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
