package dev.longbow.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlCommandTest {
  @TempDir private Path directory;

  @Test
  void semicolonsInStringsNamesAndCommentsEndNothing() {
    String script =
        """
        -- one; two
        select '😀;\\';' as `a;b`, /* ; /* ; */ ; */ r'\\' as c;;
        select 'second'; -- the end;
        """;
    assertThat(Invocation.outputOf("sql", script)).contains("|a;b", "|😀;';|\\", "|second|");
  }

  @Test
  void aBeginBlockIsOneStatement() {
    String block = "begin declare x int = 40; select x + 2 as answer; end;";
    assertThat(Invocation.outputOf("sql", "--conf", "spark.sql.scripting.enabled=true", block))
        .contains("|42");
  }

  @Test
  void saysWhenRowsAreLeftOut() {
    assertThat(Invocation.outputOf("sql", "--rows", "2", "select id + 7 from range(5) order by 1"))
        .contains("|8", "only showing top 2 rows")
        .doesNotContain("|9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileAsWindowsSavesIt(String charset) throws IOException {
    Path file = directory.resolve("query.sql");
    Files.write(file, "\uFEFF-- note\r\nselect 'Zoë' as name;\r\n".getBytes(charset));
    assertThat(Invocation.outputOf("sql", "-f", file.toString())).contains("|Zoë");
  }

  @Test
  void refusesAFileInAnotherEncoding() throws IOException {
    Path file = directory.resolve("query.sql");
    Files.writeString(file, "select 'Zoë'", StandardCharsets.ISO_8859_1);
    assertThat(Invocation.of("sql", "-f", file.toString()).err()).contains("is not UTF-8");
  }

  @Test
  void stopsAtTheFirstFailure() {
    Invocation run = Invocation.of("sql", "select 'before'; select nothing; select 'after'");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("before").doesNotContain("after");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nope                                   | 2 | there is no command 'nope'
          sql                                    | 2 | there is no statement to run; usage:
          sql,-f                                 | 2 | -f needs a value
          sql,--nope                             | 2 | there is no option --nope
          sql,query.sql                          | 2 | write -f query.sql
          demo,--rows,0                          | 2 | --rows takes a number
          sql,-f,missing.sql                     | 1 | there is no file missing.sql
          sql,selec 1                            | 1 | [PARSE_SYNTAX_ERROR]
          sql,select * from missing              | 1 | [TABLE_OR_VIEW_NOT_FOUND]
          sql,select 1 / (id - 3) from range(5)  | 1 | [DIVIDE_BY_ZERO]
          """)
  void aFailureIsOneLine(String line, int status, String message) {
    Invocation run = Invocation.of(line.split(","));
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).startsWith("longbow: ").contains(message).hasLineCount(1);
  }
}
