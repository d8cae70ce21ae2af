package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TypeTokenTest {
  @Test
  void capturesTypeArguments() {
    assertThat(new TypeToken<Map<Long, List<? extends Number>[]>>() {}.type().getTypeName())
        .isEqualTo("java.util.Map<java.lang.Long, java.util.List<? extends java.lang.Number>[]>");
    assertThat(TypeToken.of(String.class).type()).isEqualTo(String.class);
  }

  @Test
  <T> void typeVariableIsRefusedAtAnyDepth() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TypeToken<Map<Long, List<? extends T[]>>>() {}.type())
        .withMessageContaining("type variable T");
  }

  @Test
  @SuppressWarnings("rawtypes") // Raw use is the subject.
  void rawUseIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TypeToken() {}.type())
        .withMessageContaining("given a type argument");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypeToken.of(List.class))
        .withMessageContaining("java.util.List is used without its type arguments");
  }
}
