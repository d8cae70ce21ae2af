package dev.seawall.docs;

import java.util.List;
import java.util.regex.Pattern;

/** Picks names out of a page's text. */
final class Matches {
  private Matches() {}

  /** The first group of every match. */
  static List<String> of(String regex, String text) {
    return Pattern.compile(regex, Pattern.MULTILINE)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
