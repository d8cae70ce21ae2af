package dev.seawall.spring.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.Seawall;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedKeyTest {
  private static final String LINES = "order lines/v1.0";
  private static final String ID = "123e4567-e89b-12d3-a456-426614174000";

  @AutoClose private static final Seawall SEAWALL = Seawall.builder().build();
  private static final Caches CACHES = new Caches(SEAWALL);

  @BeforeAll
  static void buildCaches() {
    var unused = new Store.Typed(SEAWALL);
    SEAWALL
        .cache("numbered", String.class, String.class)
        .validKeys(text -> Long.parseLong(text) > 0)
        .build(key -> key);
  }

  private static TypedKey.Explanation explain(String cache, String typed) {
    return TypedKey.in(CACHES.named(cache), typed).explanation();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "products | ' 42\u00a0' | 42",
        "products | +042L | 42",
        "products | -07 | -7",
        "products | 000 | 0",
        "products | \"42\" | 42",
        "products | ４２ | 42",
        "products | products::42 | 42",
        "users | 123E4567-E89B-12D3-A456-426614174000 | " + ID,
        "sizes | small | SMALL",
        LINES + " | 7, a b | [7,a b]",
        LINES + " | (7, a) | [7,a]",
        LINES + " | ７，a | [7,a]",
        LINES + " | Line[order=7, sku=a] | [7,a]",
      })
  void textThatIsNoKeyIsReadAsTheKeyThatItMeans(String cache, String typed, String key) {
    assertThat(explain(cache, typed).report().key()).isEqualTo(key);
    assertThat(explain(cache, typed).suggestion()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pages | 'home ' | home",
        "pages | \"home\" | home",
        "pages | [1, 2] | [1,2]",
        "pages | 123E4567-E89B-12D3-A456-426614174000 | " + ID,
        "pages | 007 |",
        "pages | Home, sweet[1] |",
        LINES + " | [7, a] | [7,a]",
      })
  void textThatIsAKeyStaysAsItIsAndMayGetASuggestion(String cache, String typed, String other) {
    assertThat(explain(cache, typed).report().key()).isEqualTo(typed);
    assertThat(explain(cache, typed).suggestion()).isEqualTo(other);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "products | '' | Write a number",
        "products | 1,042 | without separators",
        "products | 99999999999999999999 | in its range",
        "users | 1-1-1-1-1 | with hyphens",
        "sizes | medium | SMALL, LARGE",
        LINES + " | [7] | Line [order,sku]",
        LINES + " | [7,a,b] | between brackets",
        "numbered | abc | key rule or normalizer cannot take this key (NumberFormatException)",
      })
  void otherTextIsRefusedWithWhatToWrite(String cache, String typed, String reason) {
    assertThatThrownBy(() -> explain(cache, typed))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
  }

  @Test
  void theLongestKeyIsTakenAndALongerOneRefused() {
    assertThat(explain("pages", "x".repeat(4096)).report().key()).hasSize(4096);
    assertThatThrownBy(() -> explain("pages", "x".repeat(4097))).hasMessageContaining("4 KiB");
  }
}
