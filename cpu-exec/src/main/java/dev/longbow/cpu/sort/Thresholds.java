package dev.longbow.cpu.sort;

import dev.longbow.core.backend.TopN;
import dev.longbow.cpu.keys.OrderedWords;
import dev.longbow.cpu.view.Rows;
import java.util.Arrays;

/**
 * For each group, a word that the rows within the limit certainly do not exceed. A row's word
 * follows its first sort key, so rows with different words are in the order of the words.
 */
final class Thresholds {
  static final long OPEN = Long.MAX_VALUE;

  /** Up to this limit each group keeps its best words, and its threshold falls row by row. */
  private static final int MAX_TRACKED = 16;

  private static final int SAMPLES = 8;

  private final int tracked;
  private final boolean distinct;
  private long[] thresholds = {};

  /** Each group's best words but the threshold, in order. */
  private long[] best = {};

  Thresholds(TopN spec) {
    tracked = spec.limit() <= MAX_TRACKED ? spec.limit() : 0;
    distinct = spec.ranking() == TopN.Ranking.DENSE_RANK;
  }

  long sizeInBytes() {
    return 8L * thresholds.length + 8L * best.length;
  }

  void reserve(int groups) {
    if (groups > thresholds.length) {
      int capacity = Rows.grown(thresholds.length, groups);
      thresholds = opened(thresholds, capacity);
      best = opened(best, Math.multiplyExact(capacity, Math.max(0, tracked - 1)));
    }
  }

  private static long[] opened(long[] words, int length) {
    long[] grown = Arrays.copyOf(words, length);
    Arrays.fill(grown, words.length, length, OPEN);
    return grown;
  }

  /** Whether each threshold is always the word at its group's limit, or the group is not full. */
  boolean areTight() {
    return tracked > 0;
  }

  void lower(int group, long word) {
    thresholds[group] = Math.min(thresholds[group], word);
  }

  /** Lists the rows that do not exceed their group's threshold, and returns how many. */
  int within(long[] words, int[] groups, int count, int[] rows) {
    long[] limits = thresholds;
    int found = 0;
    for (int i = 0; i < count; i++) {
      rows[found] = i;
      found += OrderedWords.atMost(words[i], limits[groups[i]]);
    }
    return found;
  }

  /**
   * Lowers the thresholds by the given rows, and keeps in place those that are still within them.
   *
   * @param dropsTies whether a row that only equals its threshold is certainly past the limit
   */
  int offer(long[] words, int[] groups, int[] rows, int count, boolean dropsTies) {
    boolean backwards = tracked > 0 && improveSteadily(words, rows, count);
    for (int i = count - 1; backwards && i >= 0; i--) {
      if (words[rows[i]] < thresholds[groups[rows[i]]]) {
        track(groups[rows[i]], words[rows[i]]);
      }
    }
    int kept = backwards ? count : 0;
    for (int i = kept; i < count; i++) {
      int row = rows[i];
      long word = words[row];
      long threshold = thresholds[groups[row]];
      if (word < threshold && tracked > 0) {
        track(groups[row], word);
      }
      if (word != threshold || !dropsTies || word == OPEN) {
        rows[kept++] = row;
      }
    }
    int left = 0;
    for (int i = 0; i < kept; i++) {
      int row = rows[i];
      rows[left] = row;
      left += OrderedWords.atMost(words[row], thresholds[groups[row]]);
    }
    return left;
  }

  /** As when the latest of rows in order of time are wanted: taken in turn, each would lead. */
  private static boolean improveSteadily(long[] words, int[] rows, int count) {
    int step = count / SAMPLES;
    int sample = 1;
    while (step > 0
        && sample < SAMPLES
        && words[rows[sample * step]] < words[rows[(sample - 1) * step]]) {
      sample++;
    }
    return sample == SAMPLES;
  }

  private void track(int group, long word) {
    int from = group * (tracked - 1);
    int to = from + tracked - 1;
    for (int at = from; distinct && at < to; at++) {
      if (best[at] == word) {
        return;
      }
    }
    long carried = word;
    for (int at = from; at < to; at++) {
      long held = best[at];
      long swap = (held ^ carried) & -OrderedWords.atMost(carried, held);
      best[at] = held ^ swap;
      carried ^= swap;
    }
    lower(group, carried);
  }
}
