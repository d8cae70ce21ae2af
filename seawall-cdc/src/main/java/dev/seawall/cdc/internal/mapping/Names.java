package dev.seawall.cdc.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.UUID;

/** Names of tables and columns, as people type them. */
public final class Names {
  private Names() {}

  /** Without quotes and in lower case. Names that differ only in those are taken for one. */
  public static String fold(String name) {
    return unquote(name).toLowerCase(Locale.ROOT);
  }

  public static String unquote(String name) {
    return name.replace("`", "").replace("\"", "").strip();
  }

  /** Whether two names may mean one table. A name without a schema fits any. */
  public static boolean mayBeSameTable(String one, String other) {
    String first = "." + fold(one);
    String second = "." + fold(other);
    return first.endsWith(second) || second.endsWith(first);
  }

  /** A short digest that is the same on every JVM. */
  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(24);
  }
}
