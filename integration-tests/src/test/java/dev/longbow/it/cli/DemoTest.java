package dev.longbow.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void eachStepReadsLessAndGivesSparksRows() {
    String out = Invocation.outputOf("demo", "--rows", "40000");

    List<String> steps = List.of(out.split("\n== ")).subList(1, 7);
    assertThat(steps)
        .allSatisfy(step -> assertThat(step).contains("Longbow", "+--", "ms", "the same rows"));
    List<Long> bytes = steps.subList(0, 4).stream().map(DemoTest::bytesRead).toList();
    assertThat(bytes).isSortedAccordingTo(Comparator.reverseOrder()).doesNotHaveDuplicates();
    assertThat(steps.get(3)).contains("Files: 1 read, 7 skipped");
  }

  @Test
  void neverOverwrites(@TempDir Path directory) throws IOException {
    Path kept = Files.createDirectories(directory.resolve("arrow/sales")).resolve("kept.txt");
    Files.writeString(kept, "mine");
    Invocation run = Invocation.of("demo", "--rows", "100", directory.toString());
    assertThat(run.err()).contains("already exists");
    assertThat(kept).hasContent("mine");
  }

  private static long bytesRead(String step) {
    Matcher matcher = Pattern.compile("Bytes read: ([\\d,]+)").matcher(step);
    assertThat(matcher.find()).isTrue();
    return Long.parseLong(matcher.group(1).replace(",", ""));
  }
}
