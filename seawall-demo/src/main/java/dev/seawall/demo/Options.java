package dev.seawall.demo;

import static java.util.Objects.requireNonNullElse;

import dev.seawall.demo.drill.Drill;
import dev.seawall.demo.stage.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks for.
 *
 * @param jdbc null for embedded H2
 * @param redis null for a server of the demo's own
 */
record Options(Task task, @Nullable String jdbc, @Nullable String redis, boolean verbose) {
  private static final int DEFAULT_PORT = 8080;
  private static final Set<String> VALUED = Set.of("--port", "--jdbc", "--redis");
  private static final Set<String> FLAGS = Set.of("--serve", "--zipf", "--verbose");
  private static final Pattern ADDRESS = Pattern.compile("jdbc:|://|(?i:password=)|:.*@");

  sealed interface Task {}

  record RunDrills(List<Drill> drills) implements Task {}

  record Serve(int port) implements Task {}

  /** With no trace, the workload is Zipf's. */
  record ReplayTrace(@Nullable Path trace) implements Task {}

  static Options parse(String... arguments) {
    Map<String, String> options = new HashMap<>();
    List<String> words = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(List.of(arguments));
    while (!rest.isEmpty()) {
      String argument = rest.pop();
      if (argument.startsWith("-")) {
        readOption(argument, rest, options);
      } else if (ADDRESS.matcher(argument).find()) {
        throw refusal("Put --jdbc before a JDBC URL, and --redis before a Redis URI.");
      } else {
        words.add(argument);
      }
    }
    return new Options(
        task(options, words),
        options.get("--jdbc"),
        options.get("--redis"),
        options.containsKey("--verbose"));
  }

  private static void readOption(String argument, Deque<String> rest, Map<String, String> options) {
    String[] parts = argument.split("=", 2);
    String name = parts[0];
    String value = parts.length == 2 ? parts[1] : null;
    if (VALUED.contains(name)) {
      value = value == null ? rest.poll() : value;
      if (value == null || value.isBlank() || value.startsWith("--")) {
        throw refusal(name + " needs a value.");
      }
    } else if (!FLAGS.contains(name)) {
      throw refusal("There is no option " + name.replaceFirst("(?s)[^\\w-].*", "...") + ".");
    } else if (value != null) {
      throw refusal(name + " takes no value.");
    }
    if (options.put(name, requireNonNullElse(value, "")) != null) {
      throw refusal(name + " is given twice.");
    }
  }

  private static Task task(Map<String, String> options, List<String> words) {
    boolean serve = options.containsKey("--serve");
    boolean zipf = options.containsKey("--zipf");
    if (Stream.of(serve, zipf, !words.isEmpty()).filter(given -> given).count() > 1) {
      throw refusal("Give only one of --serve, --zipf, drills and a trace file.");
    }
    if (serve) {
      return new Serve(port(options.getOrDefault("--port", String.valueOf(DEFAULT_PORT))));
    }
    if (options.containsKey("--port")) {
      throw refusal("--port goes with --serve.");
    }
    if (zipf) {
      return new ReplayTrace(null);
    }
    List<Drill> named = words.stream().flatMap(word -> Drill.named(word).stream()).toList();
    if (named.size() == words.size()) {
      return new RunDrills(named.isEmpty() ? List.of(Drill.values()) : named);
    }
    String word =
        words.stream().filter(one -> Drill.named(one).isEmpty()).findFirst().orElseThrow();
    if (word.matches("[a-zA-Z_-]+") && !Files.exists(Path.of(word))) {
      throw refusal(
          "There is no such file or drill: %s. The drills are %s."
              .formatted(
                  word,
                  Stream.of(Drill.values()).map(Drill::id).collect(Collectors.joining(", "))));
    }
    if (words.size() > 1) {
      throw refusal("Give either drills or one trace file. Quote a name that has spaces.");
    }
    return new ReplayTrace(Path.of(word));
  }

  private static int port(String text) {
    if (!text.strip().matches("\\d{1,5}") || Integer.parseInt(text.strip()) > 65_535) {
      throw refusal("--port takes a number from 0 to 65535.");
    }
    return Integer.parseInt(text.strip());
  }

  private static Refusal refusal(String message) {
    return new Refusal(message + " See scripts/demo --help.");
  }

  /** Leaves out the addresses, which may hold passwords. */
  @Override
  public String toString() {
    return task.toString();
  }
}
