package dev.seawall.spring.dashboard;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.text.Normalizer;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/** The ways in which people type a key, or paste it from a log, a database client or Redis. */
final class Spellings {
  private static final Pattern MARGINS =
      Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$");
  private static final Pattern QUOTED = Pattern.compile("(?s)^([\"'`])(.*)\\1$");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  /** What a {@code SimpleKey} or a record prints before its parts. */
  private static final Pattern TYPE_NAME = Pattern.compile("^SimpleKey (?=\\[)|^\\w+(?=\\[\\w+=)");

  private static final Pattern PART_NAME = Pattern.compile("(?<=\\[|, )\\w+=");
  private static final Pattern SPACED_PUNCTUATION = Pattern.compile(" *(?<!\\\\)([\\[\\],]) *");

  private Spellings() {}

  /** Without what is seldom part of a key, whatever its type. */
  static String tidy(String cache, String typed) {
    String text = QUOTED.matcher(MARGINS.matcher(typed).replaceAll("")).replaceFirst("$2");
    if (text.startsWith(cache + "::")) {
      text = text.substring(cache.length() + 2);
    }
    String parts = TYPE_NAME.matcher(text).replaceFirst("");
    if (parts.startsWith("[") && parts.endsWith("]")) {
      boolean record = !parts.equals(text) && !text.startsWith("SimpleKey ");
      text = compact(record ? PART_NAME.matcher(parts).replaceAll("") : parts);
    }
    return UUID_TEXT.matcher(text).replaceAll(id -> id.group().toLowerCase(Locale.ROOT));
  }

  private static String compact(String composite) {
    return SPACED_PUNCTUATION.matcher(composite).replaceAll("$1");
  }

  /** The texts to try as a key, from the most faithful to the least. */
  static Stream<String> guesses(String typed, String tidy) {
    // An input method for Chinese or Japanese gives full-width digits and commas.
    String plain = Normalizer.normalize(tidy, Normalizer.Form.NFKC);
    return Stream.of(
        typed,
        tidy,
        plain,
        plain.replaceFirst("^(?:\\+|(-))?0*([0-9]+)[lL]?$", "$1$2"),
        plain.toUpperCase(Locale.ROOT),
        plain.toLowerCase(Locale.ROOT),
        plain.isEmpty()
            ? plain
            : compact("[" + plain.replaceFirst("^[(\\[](.*)[)\\]]$", "$1") + "]"));
  }

  /** A type without its packages, and a record with its parts. */
  static String describe(Type type) {
    String name = type.getTypeName().replaceAll("[\\w.$]*[.$]", "");
    Class<?> raw = ResolvableType.forType(type).toClass();
    return raw.isRecord()
        ? Stream.of(raw.getRecordComponents())
            .map(RecordComponent::getName)
            .collect(joining(",", name + " [", "]"))
        : name;
  }

  static String expected(Type type) {
    return "This is not a key of the type %s.%s"
        .formatted(describe(type), hint(ResolvableType.forType(type).toClass()));
  }

  private static String hint(Class<?> type) {
    if (type.isRecord() || type == List.class) {
      return " Write its parts in order between brackets, as in [7,alice]. A backslash goes before a comma or bracket inside a part.";
    } else if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .limit(20)
          .map(constant -> ((Enum<?>) constant).name())
          .collect(joining(", ", " Use one of its constants, such as ", "."));
    } else if (Number.class.isAssignableFrom(type)) {
      return " Write a number in its range, without separators, as in 1042.";
    } else if (type == UUID.class) {
      return " Write it with hyphens, as in 123e4567-e89b-12d3-a456-426614174000.";
    } else if (TemporalAccessor.class.isAssignableFrom(type)) {
      return " Write it in ISO 8601, as its toString does.";
    }
    return " Write it as its toString does.";
  }
}
