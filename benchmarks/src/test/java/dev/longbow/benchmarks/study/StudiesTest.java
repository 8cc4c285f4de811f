package dev.longbow.benchmarks.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.benchmarks.TestData;
import dev.longbow.benchmarks.data.Ssb;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class StudiesTest {
  private Lab lab;

  @BeforeEach
  void open(@TempDir Path scratch) throws IOException {
    lab = new Lab(TestData.session(), TestData.tables(new Ssb(), 0.01), scratch, 0);
  }

  @Test
  void aMonthAndModeOpenOneFileAndAWeekReadsUnderTwoPercent() throws IOException {
    Skipping.MonthlyFiles reads = Skipping.monthlyFiles(lab);
    assertThat(reads.everything().files()).isEqualTo(80 * 7);
    assertThat(reads.monthAndMode().files()).isEqualTo(1);
    assertThat(reads.week().shareOf(reads.everything())).isStrictlyBetween(0.0, 0.02);
  }

  @Test
  void aFilterOnDatesAloneReadsUnderThreePercentOfLineorder() throws IOException {
    Skipping.DateOrder reads = Skipping.dateOrder(lab);
    assertThat(reads.joinOnMonth().shareOf(reads.everything())).isStrictlyBetween(0.01, 0.03);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      value = {
        "write: Longbow, Parquet",
        "dictionary: `dictionaryColumns`",
        "planning: 100",
        "layout: interleaved"
      })
  void aStudyFillsItsTable(String study, String lastRow) throws Exception {
    assertThat(Study.named(study).orElseThrow().run(lab))
        .containsPattern("\\| " + lastRow + " +(\\| [\\d.]+[x%]? +)+\\|\n$");
  }
}
