package dev.longbow.datasource.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortKeyOptionTest {
  @Test
  void readsBackWhatItPrints() {
    SortKeyOption key = SortKeyOption.parse(" Interleaved ( a , `b, c` ,d e,`f``g` ) ");

    assertThat(key).isEqualTo(new SortKeyOption(true, List.of("a", "b, c", "d e", "f`g")));
    assertThat(SortKeyOption.parse(key.toString())).isEqualTo(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a, b",
        "zorder(a)",
        "compound()",
        "compound(a,)",
        "compound(`a)",
        "interleaved(a,b,c,d,e,f,g,h,i)"
      })
  void refusesOtherForms(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SortKeyOption.parse(text))
        .withMessageContaining("sortKey");
  }
}
