package dev.seawall.internal.codec;

import java.util.Collections;
import java.util.List;

/** A list as a key, whatever its implementation. */
record ListKey(KeyForm element) implements KeyForm {
  @Override
  public String format(Object part) {
    List<?> list = KeyForm.cast(List.class, part);
    return Brackets.join(list, index -> element);
  }

  @Override
  public Object parse(String text) {
    return Collections.unmodifiableList(Brackets.split(text, index -> element));
  }

  @Override
  public boolean exact() {
    return false;
  }
}
