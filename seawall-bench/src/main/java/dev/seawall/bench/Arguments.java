package dev.seawall.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The words of a command line. Asking for an option takes it out. */
final class Arguments {
  private final List<String> words;

  Arguments(String... words) {
    this.words = new ArrayList<>(List.of(words));
  }

  boolean flag(String name) {
    return words.removeIf(name::equals);
  }

  /** Each value given as {@code name=value} or as {@code name value}. */
  List<String> all(String name) {
    List<String> values = new ArrayList<>();
    for (var each = words.listIterator(); each.hasNext(); ) {
      String[] parts = each.next().split("=", 2);
      if (!parts[0].equals(name)) {
        continue;
      }
      each.remove();
      String value = parts.length == 2 ? parts[1] : "";
      if (parts.length == 1 && each.hasNext()) {
        value = each.next();
        each.remove();
      }
      if (value.isBlank()) {
        throw new IllegalArgumentException("%s needs a value, as in %1$s=...".formatted(name));
      }
      values.add(value);
    }
    return values;
  }

  /** As {@link #all}, split at commas. */
  List<String> list(String name) {
    return all(name).stream()
        .flatMap(value -> Stream.of(value.split(",")))
        .map(String::strip)
        .toList();
  }

  List<Integer> numbers(String name) {
    return list(name).stream().map(value -> parse(name, value)).toList();
  }

  /** The last one given. */
  Optional<Integer> number(String name) {
    return all(name).stream().map(value -> parse(name, value)).reduce((first, last) -> last);
  }

  /** The words that nobody has asked for. */
  List<String> rest() {
    return List.copyOf(words);
  }

  private static int parse(String name, String value) {
    if (!value.matches("[1-9]\\d{0,7}")) {
      throw new IllegalArgumentException(
          "%s needs a whole number from 1 to 99999999, in digits only, not '%s'."
              .formatted(name, value));
    }
    return Integer.parseInt(value);
  }
}
