package dev.longbow.cli;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The arguments of a command that works on one table. */
final class TableArguments {
  static final String USAGE = "[--option KEY=VALUE]... PATH";

  private TableArguments() {}

  /** The table's read options, its path among them. */
  static Map<String, String> parse(List<String> arguments) {
    Map<String, String> options = new HashMap<>();
    Iterator<String> words = arguments.iterator();
    while (words.hasNext()) {
      String word = words.next();
      if (word.equals("--option")) {
        String[] option = words.hasNext() ? words.next().split("=", 2) : new String[0];
        if (option.length != 2) {
          throw new UsageException("--option needs KEY=VALUE");
        }
        options.put(option[0], option[1]);
      } else if (word.startsWith("--") || options.put("path", word) != null) {
        throw new UsageException("unexpected argument '" + word + "'");
      }
    }
    if (!options.containsKey("path")) {
      throw new UsageException("PATH is missing");
    }
    return options;
  }
}
