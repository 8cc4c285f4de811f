package dev.longbow.datasource.listing;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} parts of a directory's path, outermost first. */
public record KeyDirectories(List<String> keys, List<@Nullable String> values) {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final Pattern SLASH = Pattern.compile("/");

  public static KeyDirectories parse(String directory) {
    List<String> keys = new ArrayList<>();
    List<@Nullable String> values = new ArrayList<>();
    for (String name : SLASH.split(directory, -1)) {
      int equals = name.indexOf('=');
      if (equals > 0) {
        String value = name.substring(equals + 1);
        keys.add(unescape(name.substring(0, equals)));
        values.add(value.equals(NULL_VALUE) ? null : unescape(value));
      }
    }
    return new KeyDirectories(keys, values);
  }

  private static String unescape(String text) {
    return text.indexOf('%') < 0 ? text : ESCAPES.matcher(text).replaceAll(KeyDirectories::decode);
  }

  private static String decode(MatchResult escapes) {
    byte[] bytes = HexFormat.of().parseHex(escapes.group().replace("%", ""));
    boolean utf8 = UTF8String.fromBytes(bytes).isValid();
    return Matcher.quoteReplacement(
        new String(bytes, utf8 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1));
  }
}
