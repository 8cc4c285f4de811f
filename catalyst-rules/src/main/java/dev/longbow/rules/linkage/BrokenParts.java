package dev.longbow.rules.linkage;

import dev.longbow.rules.Settings;
import dev.longbow.rules.Settings.Operator;
import dev.longbow.rules.Settings.Setting;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the operators that would fail to link while a query runs, when it is too late to decline.
 */
final class BrokenParts {
  private static final String RULES = "dev.longbow.rules.";

  /** Each part's own classes, by the setting that switches it off. */
  private final Map<Setting, List<String>> parts = new LinkedHashMap<>();

  private final Set<String> owned;
  private final Map<String, ClassLinks> links = new HashMap<>();

  private BrokenParts() {
    for (Operator operator : Operator.values()) {
      parts.put(operator.setting(), named("plan.", classesOf(operator)));
    }
    parts.put(
        Settings.PARQUET,
        named("", "parquet.ParquetRules parquet.LongbowParquetFormat plan.LongbowWideScanExec"));
    owned = parts.values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  /** A broken link of each part that has any. */
  static Map<Setting, String> find() {
    BrokenParts search = new BrokenParts();
    Map<Setting, String> broken = new LinkedHashMap<>();
    search.parts.forEach(
        (part, classes) -> search.firstBroken(classes).ifPresent(link -> broken.put(part, link)));
    return broken;
  }

  /** As names, because a class that does not link may not even load. */
  private static String classesOf(Operator operator) {
    return switch (operator) {
      case FILTER -> "LongbowFilterExec";
      case PROJECT -> "LongbowProjectExec LongbowExpandExec";
      case EXPLODE -> "LongbowExplodeExec";
      case AGGREGATE -> "LongbowAggregateExec LongbowTotalExec";
      case BROADCAST_JOIN -> "LongbowBroadcastJoinExec";
      case LOCAL_BUILD -> "LongbowLocalBuildExec LocalBuildRows";
      case SHUFFLED_JOIN -> "LongbowShuffledJoinExec";
      case SMALL_SIDE_FIRST -> "LongbowWaitExec";
      case SORT -> "LongbowSortExec";
      case TOP_N -> "LongbowTopNExec";
      case RANK, WINDOW -> "LongbowWindowExec";
      case EXCHANGE -> "LongbowExchangeExec FrameTransport LongbowCoalesceExec";
      case COLLECT -> "LongbowCollectExec";
    };
  }

  private static List<String> named(String inPackage, String classes) {
    return Arrays.stream(classes.split(" ")).map(name -> RULES + inPackage + name).toList();
  }

  /** Searches all that the classes use, short of the other parts. */
  private Optional<String> firstBroken(List<String> classes) {
    Set<String> seen = new HashSet<>(owned);
    Deque<String> pending = new ArrayDeque<>(classes);
    while (!pending.isEmpty()) {
      ClassLinks next = links.computeIfAbsent(pending.pop(), ClassLinks::new);
      if (!next.broken().isEmpty()) {
        return next.broken().stream().findFirst();
      }
      next.used().stream().filter(seen::add).forEach(pending::add);
    }
    return Optional.empty();
  }
}
