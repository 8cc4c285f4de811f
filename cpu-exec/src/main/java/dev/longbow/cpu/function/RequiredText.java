package dev.longbow.cpu.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds text that every match of a Java regular expression must hold. */
final class RequiredText {
  /** Outside classes, each of these is one whole item. Any other escape ends the search. */
  private static final Pattern ITEM =
      Pattern.compile(
          "(?:(?<plain>[ -~&&[^\\\\^$.|?*+()\\[\\]{}]])|\\\\(?<escaped>\\p{Punct})"
              + "|[.^$]|\\\\[dDsSwWbB](?!\\{)|\\[\\^?+(?:[ -~&&[^\\\\\\[\\]]]|\\\\[dsw\\p{Punct}])++\\])"
              + "(?<repeats>(?:[?*+]|\\{[0-9,]+\\})*+)");

  private RequiredText() {}

  /** The longest such ASCII text before the first group; empty if there is none. */
  static String of(String regex) {
    // An alternative may do without anything, and an empty quotation hides what is repeated.
    if (regex.contains("|") || regex.contains("\\Q")) {
      return "";
    }
    String longest = "";
    StringBuilder run = new StringBuilder();
    Matcher item = ITEM.matcher(regex);
    for (; item.lookingAt(); item.region(item.end(), regex.length())) {
      String letter = item.group("plain") == null ? item.group("escaped") : item.group("plain");
      if (letter == null || !item.group("repeats").isEmpty()) {
        run.setLength(0);
      } else if (run.append(letter).length() > longest.length()) {
        longest = run.toString();
      }
    }
    return longest;
  }
}
