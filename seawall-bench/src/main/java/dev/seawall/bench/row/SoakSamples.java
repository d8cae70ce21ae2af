package dev.seawall.bench.row;

import static java.util.Objects.requireNonNull;

import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Heap;
import dev.seawall.bench.trial.Trial;
import dev.seawall.testkit.RedisServer;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** What must stay flat in a soak, sampled over time. Each sample is also printed as progress. */
final class SoakSamples {
  private final RedisServer redis;
  private final String state;
  private final Map<String, List<Double>> series = new LinkedHashMap<>();
  private @Nullable Heap first;

  SoakSamples(RedisServer redis) {
    this.redis = redis;
    List<String> states = redis.list("KEYS", "sw:*}");
    Trial.check(states.size() == 1, "found %d state hashes", states.size());
    state = states.get(0);
  }

  void take() {
    Heap heap = Heap.live();
    first = first == null ? heap : first;
    Map<String, Double> sample = new LinkedHashMap<>();
    sample.put("live heap, KiB", heap.bytes() / 1024.0);
    sample.put("threads", (double) ManagementFactory.getThreadMXBean().getThreadCount());
    sample.put("fields of the state hash", number("HLEN", state));
    sample.put("state hash, KiB", number("MEMORY", "USAGE", state, "SAMPLES", "0") / 1024);
    sample.put("changes in the log", number("HGET", state, "size"));
    sample.put("members", number("HSTRLEN", state, "roster") / Long.BYTES);
    sample.put("keys in Redis", number("DBSIZE"));
    sample.put(
        "connections to Redis",
        Double.valueOf(requireNonNull(redis.info("clients").get("connected_clients"))));
    sample.forEach(
        (name, value) -> series.computeIfAbsent(name, same -> new ArrayList<>()).add(value));
    System.err.printf(
        "soak: %s; KiB since the first sample: %s%n", sample, heap.minus(first).largest(1024, 64));
  }

  /** The medians of the first and the last third. */
  List<Figure> figures() {
    List<Figure> figures = new ArrayList<>();
    series.forEach(
        (name, values) -> {
          int third = values.size() / 3;
          double early = median(values.subList(0, third));
          double late = median(values.subList(values.size() - third, values.size()));
          figures.add(Figure.context(name + ": first third", early));
          figures.add(Figure.context(name + ": last third", late));
          figures.add(Figure.lower(name + ": last over first", late / early));
        });
    return figures;
  }

  private double number(String... command) {
    return Double.parseDouble(redis.text(command));
  }

  private static double median(List<Double> values) {
    return StatUtils.percentile(values.stream().mapToDouble(Double::doubleValue).toArray(), 50);
  }
}
