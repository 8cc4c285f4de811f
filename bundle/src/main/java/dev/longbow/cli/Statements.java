package dev.longbow.cli;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CodePointCharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Cuts a script at its semicolons with Spark's own lexer, which knows strings and comments. */
final class Statements {
  private Statements() {}

  /** The statements, each from its first word. A BEGIN block runs to the end of the script. */
  static List<String> of(String script) {
    CodePointCharStream text = CharStreams.fromString(script);
    List<String> statements = new ArrayList<>();
    int start = -1;
    for (Token token : new SqlBaseLexer(new UpperCaseCharStream(text)).getAllTokens()) {
      // Tokens are told by their text, because their numbers differ between versions of Spark.
      boolean isSemicolon = token.getText().equals(";");
      if (isSemicolon && start >= 0) {
        statements.add(text.getText(Interval.of(start, token.getStartIndex() - 1)));
        start = -1;
      } else if (!isSemicolon && start < 0 && token.getChannel() == Token.DEFAULT_CHANNEL) {
        start = token.getStartIndex();
        if (token.getText().equalsIgnoreCase("begin")) {
          break;
        }
      }
    }
    if (start >= 0) {
      statements.add(text.getText(Interval.of(start, text.size() - 1)));
    }
    return statements;
  }
}
