package dev.longbow.datasource.listing;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The {@code pattern} option: picks files by name and captures columns from it. Wildcards match as
 * little as they can, and never a {@code /}.
 */
public final class FilePattern {
  /** What a part of a pattern matches. */
  public enum Kind {
    LITERAL,
    /** {@code ?} */
    ONE_CHARACTER,
    /** {@code *} */
    ANY_RUN,
    /** {@code {name}} or <code>${name}</code> */
    TEXT_CAPTURE,
    /** <code>&#64;{name}</code> */
    NUMBER_CAPTURE
  }

  /** The text is a literal's, without escapes, or a capture's name. */
  public record Part(Kind kind, String text) {
    public boolean captures() {
      return kind == Kind.TEXT_CAPTURE || kind == Kind.NUMBER_CAPTURE;
    }
  }

  static final String SQL_HINT =
      "Spark SQL erases ${name} from a statement, even in quotes: write {name} there.";

  private final String text;
  private final List<Part> parts = new ArrayList<>();

  /**
   * Parses a pattern.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public FilePattern(String text) {
    this.text = text;
    StringBuilder literal = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      char next = text.charAt(at);
      if ("?*{$@".indexOf(next) < 0) {
        at = copyCharacter(at, literal);
        continue;
      }
      endLiteral(literal);
      if (next == '?' || next == '*') {
        parts.add(new Part(next == '?' ? Kind.ONE_CHARACTER : Kind.ANY_RUN, ""));
        at++;
      } else {
        at = parseCapture(at);
      }
    }
    endLiteral(literal);
  }

  private int parseCapture(int start) {
    char sign = text.charAt(start);
    int at = sign == '{' ? start : start + 1;
    if (!text.startsWith("{", at)) {
      throw malformed(sign + " must be followed by {name}, or be written \\" + sign);
    }
    StringBuilder name = new StringBuilder();
    at++;
    while (!text.startsWith("}", at)) {
      if (at == text.length()) {
        throw malformed("a { is not closed");
      }
      at = copyCharacter(at, name);
    }
    if (name.isEmpty()) {
      throw malformed("a capture has no name");
    }
    if (captures().stream().anyMatch(part -> part.text().equalsIgnoreCase(name.toString()))) {
      throw malformed(name + " is captured twice");
    }
    parts.add(new Part(sign == '@' ? Kind.NUMBER_CAPTURE : Kind.TEXT_CAPTURE, name.toString()));
    return at + 1;
  }

  private int copyCharacter(int start, StringBuilder to) {
    int at = text.charAt(start) == '\\' ? start + 1 : start;
    if (at == text.length()) {
      throw malformed("it ends with a backslash");
    }
    to.append(text.charAt(at));
    return at + 1;
  }

  private void endLiteral(StringBuilder literal) {
    if (!literal.isEmpty()) {
      parts.add(new Part(Kind.LITERAL, literal.toString()));
      literal.setLength(0);
    }
  }

  private IllegalArgumentException malformed(String cause) {
    return new IllegalArgumentException("The pattern '" + text + "' is malformed: " + cause + ".");
  }

  public List<Part> parts() {
    return Collections.unmodifiableList(parts);
  }

  public List<Part> captures() {
    return parts.stream().filter(Part::captures).toList();
  }

  /** Whether it is matched against the path below the root, in place of the file's name. */
  public boolean spansDirectories() {
    return parts.stream()
        .anyMatch(part -> part.kind() == Kind.LITERAL && part.text().contains("/"));
  }

  /** The captured texts in order; empty if the name does not match. */
  public Optional<List<String>> match(String name) {
    int[] starts = new int[parts.size() + 1];
    if (!matches(name, 0, 0, starts, new BitSet())) {
      return Optional.empty();
    }
    List<String> values = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      if (parts.get(part).captures()) {
        values.add(name.substring(starts[part], starts[part + 1]));
      }
    }
    return Optional.of(values);
  }

  /**
   * Backtracks, but tries each part at each position once, where a regular expression would not.
   */
  private boolean matches(String name, int index, int at, int[] starts, BitSet tried) {
    starts[index] = at;
    if (index == parts.size()) {
      return at == name.length();
    }
    int state = index * (name.length() + 1) + at;
    if (tried.get(state)) {
      return false;
    }
    tried.set(state);
    Part part = parts.get(index);
    if (part.kind() == Kind.LITERAL) {
      return name.startsWith(part.text(), at)
          && matches(name, index + 1, at + part.text().length(), starts, tried);
    }
    if (part.kind() == Kind.ONE_CHARACTER) {
      return accepts(part, name, at)
          && matches(name, index + 1, name.offsetByCodePoints(at, 1), starts, tried);
    }
    if (part.captures() && at == name.length()) {
      return false;
    }
    int end = at;
    while (!matches(name, index + 1, end, starts, tried)) {
      if (!accepts(part, name, end)) {
        return false;
      }
      end = name.offsetByCodePoints(end, 1);
    }
    return true;
  }

  private static boolean accepts(Part part, String name, int at) {
    if (at == name.length()) {
      return false;
    }
    char next = name.charAt(at);
    return part.kind() == Kind.NUMBER_CAPTURE ? next >= '0' && next <= '9' : next != '/';
  }

  @Override
  public String toString() {
    return text;
  }
}
