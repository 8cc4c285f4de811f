package dev.longbow.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** The seconds that a warm-up and the runs after it took. */
public record Timing(double warmUp, List<Double> runs) {
  /** Something to time. */
  public interface Action {
    void run() throws Exception;
  }

  public static Timing of(Action action, int repeats) throws Exception {
    return after(seconds(action), action, repeats);
  }

  static Timing after(double warmUp, Action action, int repeats) throws Exception {
    List<Double> runs = new ArrayList<>();
    for (int run = 0; run < repeats; run++) {
      runs.add(seconds(action));
    }
    return new Timing(warmUp, runs);
  }

  static double seconds(Action action) throws Exception {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** The median of the runs; with none, the warm-up. */
  public double median() {
    List<Double> sorted = runs.stream().sorted().toList();
    int count = sorted.size();
    return count == 0 ? warmUp : (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
  }
}
