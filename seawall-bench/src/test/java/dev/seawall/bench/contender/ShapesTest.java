package dev.seawall.bench.contender;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.bench.trial.Variation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShapesTest {
  @ParameterizedTest
  @EnumSource
  void aValueHasItsStatedSizeAndSurvivesItsEncoding(Variation variation) {
    ValueShape shape = variation.valueShape();
    Item value = shape.maker().make(123_456, 7);

    byte[] bytes = shape.encode(value);

    assertThat(bytes.length).isBetween(shape.bytes(), shape.bytes() * 101 / 100);
    assertThat(shape.decode(bytes))
        .isInstanceOf(shape.type())
        .usingRecursiveComparison()
        .isEqualTo(value);
  }

  @ParameterizedTest
  @EnumSource
  void aKeyGivesItsIdBack(KeyShape shape) {
    assertThat(shape.key(123_456)).isInstanceOf(shape.type());
    assertThat(shape.id(shape.key(123_456))).isEqualTo(123_456);
  }
}
