package dev.longbow.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs SQL from the command line, a file or standard input, and stops at the first failure. */
final class SqlCommand implements Command {
  private static final int DEFAULT_ROWS = 100;

  @Override
  public String name() {
    return "sql";
  }

  @Override
  public String arguments() {
    return "[--conf KEY=VALUE]... [--rows N] (STATEMENTS | -f FILE | -f -)";
  }

  @Override
  public String summary() {
    return "Run SQL and show each result's first rows; ${KEY} in it stands for a --conf value.";
  }

  @Override
  public int run(List<String> arguments, Supplier<SparkSession> spark, PrintStream out)
      throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    List<String> statements = new ArrayList<>();
    int maxRows = DEFAULT_ROWS;
    Arguments remaining = new Arguments(arguments);
    while (remaining.hasNext()) {
      String argument = remaining.next();
      switch (argument) {
        case "--conf" -> {
          String[] pair = remaining.valueOf(argument).split("=", 2);
          if (pair.length < 2) {
            throw new UsageException("--conf takes KEY=VALUE");
          }
          settings.put(pair[0], pair[1]);
        }
        case "--rows" -> maxRows = remaining.countOf(argument);
        case "-f" -> statements.addAll(Statements.of(read(remaining.valueOf(argument))));
        default -> statements.addAll(Statements.of(inline(argument)));
      }
    }
    if (statements.isEmpty()) {
      throw new UsageException("there is no statement to run");
    }
    SparkSession session = spark.get();
    settings.forEach(session.conf()::set);
    for (String statement : statements) {
      print(statement, session.sql(statement), maxRows, out);
    }
    return 0;
  }

  private static void print(String statement, Dataset<Row> result, int maxRows, PrintStream out) {
    if (statement.matches("(?is)explain\\b.*")) {
      out.println(result.first().getString(0).stripTrailing());
    } else if (!result.schema().isEmpty()) {
      ResultPrinter.show(result, maxRows, out);
    }
  }

  private static String inline(String argument) {
    if (argument.matches("\\S+\\.sql")) {
      throw new UsageException("to run a file, write -f " + argument);
    }
    return Arguments.operand(argument);
  }

  /** UTF-8, or what a byte order mark says, as Windows editors write one. */
  private static String read(String file) throws IOException {
    boolean isStandardInput = file.equals("-");
    if (!isStandardInput && (!Files.exists(Path.of(file)) || Files.isDirectory(Path.of(file)))) {
      throw new IOException("there is no file " + file);
    }
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(isStandardInput ? System.in : Files.newInputStream(Path.of(file)))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      Charset charset =
          in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
      return charset.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text", e);
    }
  }
}
