package dev.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A record as a key: its fields in order. Its accessors and its toString are never called. */
final class RecordKey implements KeyForm {
  /** The eight bytes of code of a generated equals: aload_0, aload_1, invokedynamic, ireturn. */
  private static final Pattern GENERATED_EQUALS =
      Pattern.compile("\\x00{3}\\x08\\x2A\\x2B\\xBA..\\x00\\x00\\xAC", Pattern.DOTALL);

  private final Class<?> type;
  private final List<Field> fields;
  private final List<KeyForm> forms = new ArrayList<>();
  private final RecordMaker maker;

  RecordKey(Generic record, String place, List<Generic> enclosing) {
    type = record.raw();
    if (overridesEquals(type)) {
      throw KeyForm.unsupported(
          record,
          place,
          "it overrides equals, so two keys could be one entry on a node and two in Redis. Remove"
              + " the override; normalizeKeys makes different spellings one key.");
    }
    fields = record.fields();
    maker = new RecordMaker(type, fields);
    for (Field field : fields) {
      forms.add(KeyForm.of(record.typeOf(field), Fields.name(field), enclosing));
    }
  }

  @Override
  public String format(Object part) {
    Object record = KeyForm.cast(type, part);
    List<@Nullable Object> parts = new ArrayList<>(fields.size());
    for (Field field : fields) {
      parts.add(Fields.read(field, record));
    }
    return Brackets.join(parts, forms::get);
  }

  @Override
  public Object parse(String text) {
    return maker.make(Brackets.split(text, forms::get).toArray());
  }

  @Override
  public boolean exact() {
    return forms.stream().allMatch(KeyForm::exact);
  }

  /** A generated equals is final. One that was written final shows only in the class file. */
  private static boolean overridesEquals(Class<?> type) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream code = type.getResourceAsStream(file)) {
      return !Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers())
          || (code != null
              && !GENERATED_EQUALS.matcher(new String(code.readAllBytes(), ISO_8859_1)).find());
    } catch (IOException | NoSuchMethodException e) {
      throw new IllegalArgumentException(
          "The class file of " + type.getName() + " is unreadable.", e);
    }
  }
}
