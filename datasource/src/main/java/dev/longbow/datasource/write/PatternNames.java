package dev.longbow.datasource.write;

import dev.longbow.datasource.io.Entry;
import dev.longbow.datasource.listing.FilePattern;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in a pattern, and proves each name by reading it back. */
final class PatternNames implements Serializable {
  private static final int MAX_NAME_BYTES = 255;
  private static final Pattern SLASH = Pattern.compile("/");

  private final String text;
  private transient @Nullable FilePattern parsed;

  PatternNames(String text) {
    this.text = text;
  }

  private FilePattern pattern() {
    if (parsed == null) {
      parsed = new FilePattern(text);
    }
    return parsed;
  }

  List<String> captures() {
    return pattern().captures().stream().map(FilePattern.Part::text).toList();
  }

  boolean hasWildcard() {
    return lastWildcard() >= 0;
  }

  boolean spansDirectories() {
    return pattern().spansDirectories();
  }

  /** What the pattern captures from a path below the table's directory. */
  Optional<List<String>> match(String path) {
    return pattern().match(spansDirectories() ? path : path.substring(path.lastIndexOf('/') + 1));
  }

  /** The last {@code *} takes {@code unique}; any other wildcard becomes a zero. */
  String nameOf(List<String> values, String unique) {
    StringBuilder filled = new StringBuilder();
    Iterator<String> next = values.iterator();
    List<FilePattern.Part> parts = pattern().parts();
    for (int i = 0; i < parts.size(); i++) {
      filled.append(
          switch (parts.get(i).kind()) {
            case LITERAL -> parts.get(i).text();
            case TEXT_CAPTURE, NUMBER_CAPTURE -> next.next();
            // Without its dashes it holds nothing that a pattern is likely to split at.
            case ANY_RUN, ONE_CHARACTER -> i == lastWildcard() ? unique.replace("-", "") : "0";
          });
    }
    String name = filled.toString();
    if (!pattern().match(name).equals(Optional.of(values))) {
      throw refusal(values, "'" + name + "' would not read back as the same values");
    }
    for (String segment : SLASH.split(name, -1)) {
      checkSegment(segment, values);
    }
    int fileName = name.lastIndexOf('/');
    if (fileName >= 0 && name.substring(0, fileName).contains("=") && !text.contains("=")) {
      throw refusal(values, "a directory with = in its name would read back as another column");
    }
    return name;
  }

  private void checkSegment(String name, List<String> values) {
    if (name.isEmpty() || Entry.isHidden(name, /* isDirectory= */ false)) {
      throw refusal(values, "readers pass over the name '" + name + "'");
    }
    if (name.chars().anyMatch(c -> c == ':' || c == '\\' || Character.isISOControl(c))) {
      throw refusal(values, "Hadoop allows no colon, backslash or control character in a name");
    }
    if (name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
      throw refusal(values, "a name would be longer than " + MAX_NAME_BYTES + " bytes");
    }
  }

  private int lastWildcard() {
    return pattern().parts().stream()
        .map(FilePattern.Part::kind)
        .toList()
        .lastIndexOf(FilePattern.Kind.ANY_RUN);
  }

  IllegalArgumentException refusal(List<String> values, String cause) {
    return new IllegalArgumentException(
        "The pattern '%s' cannot hold %s: %s. partitionBy takes any value"
            .formatted(text, values, cause));
  }
}
