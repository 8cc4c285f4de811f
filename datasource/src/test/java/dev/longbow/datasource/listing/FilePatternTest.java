package dev.longbow.datasource.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilePatternTest {
  private static Optional<List<String>> match(String pattern, String name) {
    return new FilePattern(pattern).match(name);
  }

  @Test
  void wildcardsMatchAsLittleAsTheyCan() {
    assertThat(match("${a}_{b}.arrow", "x_y_z.arrow")).contains(List.of("x", "y_z"));
    assertThat(match("*_@{n}.arrow", "a_b_007.arrow")).contains(List.of("007"));
    assertThat(match("{a}?.x", "é\uD83D\uDE00.x")).contains(List.of("é"));
  }

  @Test
  void theWholeNameMustMatchInItsOwnCase() {
    assertThat(match("f_@{n}.arrow", "f_1.arrows")).isEmpty();
    assertThat(match("f_@{n}.arrow", "F_1.arrow")).isEmpty();
    assertThat(match("f_@{n}.arrow", "f_-1.arrow")).isEmpty();
  }

  @Test
  void aCaptureMayBeEmptyExceptAtTheEnd() {
    assertThat(match("f{a}.x", "f.x")).contains(List.of(""));
    assertThat(match("f.{a}", "f.")).isEmpty();
  }

  @Test
  void wildcardsStayWithinOneDirectory() {
    assertThat(match("@{y}/{r}.x", "2024/west.x")).contains(List.of("2024", "west"));
    assertThat(match("@{y}/{r}.x", "2024/old/west.x")).isEmpty();
  }

  @Test
  void aBackslashMakesACharacterLiteral() {
    assertThat(match("\\@\\*{a\\}b}", "@*v")).contains(List.of("v"));
    assertThat(new FilePattern("{a\\}b}").captures().get(0).text()).isEqualTo("a}b");
  }

  @Test
  void manyWildcardsDoNotBacktrackWithoutEnd() {
    assertThat(match("*a".repeat(40) + "b", "a".repeat(250))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a$b", "a@", "a{b", "a\\", "{}", "{a}_@{A}"})
  void aMalformedPatternIsShown(String pattern) {
    assertThatThrownBy(() -> new FilePattern(pattern)).hasMessageContaining("'" + pattern + "'");
  }
}
