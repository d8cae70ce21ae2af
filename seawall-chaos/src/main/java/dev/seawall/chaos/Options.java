package dev.seawall.chaos;

import dev.seawall.chaos.fault.Fault;
import dev.seawall.chaos.fault.Topology;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command line. */
record Options(
    Topology topology,
    Duration duration,
    long seed,
    List<Fault> faults,
    @Nullable Breakage breakage) {
  static final String USAGE =
      """
      Usage: scripts/chaos [options]
        --topology single|sentinel|cluster   default: single
        --duration 90s|10m                   default: 60s
        --seed NUMBER                        default: a random one
        --faults NAME,NAME|all               default: all, or with --break the one that shows it
        --break token|acks|recovery          take a safeguard out; the run should then fail""";

  private static final Set<String> NAMES =
      Set.of("--topology", "--duration", "--seed", "--faults", "--break");

  static Options parse(String... args) {
    Map<String, String> given = new HashMap<>();
    List<String> words = Stream.of(args).flatMap(arg -> Stream.of(arg.split("=", 2))).toList();
    for (int i = 0; i < words.size(); i += 2) {
      if (!NAMES.contains(words.get(i))) {
        throw new IllegalArgumentException("There is no option " + words.get(i));
      }
      if (i + 1 == words.size()) {
        throw new IllegalArgumentException(words.get(i) + " needs a value");
      }
      given.put(words.get(i), words.get(i + 1));
    }
    Topology topology =
        choose(
            given.getOrDefault("--topology", "single"), List.of(Topology.values()), Options::word);
    List<Fault> all = Fault.allFor(topology);
    String broken = given.get("--break");
    Breakage breakage =
        broken == null ? null : choose(broken, List.of(Breakage.values()), Options::word);
    String faults = given.getOrDefault("--faults", breakage == null ? "all" : breakage.fault);
    return new Options(
        topology,
        duration(given.getOrDefault("--duration", "60s")),
        seed(given.getOrDefault("--seed", "" + new Random().nextInt(1_000_000))),
        faults.equals("all")
            ? all
            : Stream.of(faults.split(",")).map(name -> choose(name, all, Fault::name)).toList(),
        breakage);
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <T> T choose(String text, List<T> choices, Function<T, String> name) {
    return choices.stream()
        .filter(choice -> name.apply(choice).equalsIgnoreCase(text.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'" + text + "' is not one of " + choices.stream().map(name).toList()));
  }

  private static Duration duration(String text) {
    if (!text.matches("[1-9]\\d{0,4}[smh]?")) {
      throw new IllegalArgumentException("'" + text + "' is not a duration such as 90s or 10m");
    }
    return Duration.parse("PT" + text + (text.matches("\\d+") ? "s" : ""));
  }

  private static long seed(String text) {
    if (!text.matches("-?\\d{1,18}")) {
      throw new IllegalArgumentException(
          "The seed '" + text + "' is not a whole number of up to 18 digits");
    }
    return Long.parseLong(text);
  }
}
