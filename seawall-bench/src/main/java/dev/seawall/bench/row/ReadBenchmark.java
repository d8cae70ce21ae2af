package dev.seawall.bench.row;

import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.trial.KeyRing;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The cost of one {@code get}, by JMH. It does not fork: the worker JVM is the fork, started with
 * JMH's compiler hints, and it outlives a round so that a million keys are filled only once.
 */
@State(Scope.Thread)
public class ReadBenchmark {
  /** JMH builds the instances itself, so this is the only way to hand them a live cache. */
  private static volatile @Nullable Target current;

  private final Contender node = requireNonNull(current).node;
  private final KeyRing keys = requireNonNull(current).keys;
  private final boolean present = requireNonNull(current).present;
  private int next;

  /** Per read, and how many reads were timed. */
  record Cost(double nanos, double bytes, long reads) {}

  /** A node, the keys to read from it, and whether they have rows. */
  record Target(Contender node, KeyRing keys, boolean present) {
    Cost measure(Duration time) {
      current = this;
      var options =
          new OptionsBuilder()
              .include(ReadBenchmark.class.getName())
              .forks(0)
              .mode(Mode.AverageTime)
              .timeUnit(TimeUnit.NANOSECONDS)
              .warmupIterations(1)
              .warmupTime(TimeValue.milliseconds(time.toMillis() / 5))
              .measurementIterations(1)
              .measurementTime(TimeValue.milliseconds(time.toMillis()))
              .addProfiler(GCProfiler.class)
              .shouldFailOnError(true)
              .verbosity(VerboseMode.SILENT);
      RunResult result;
      try {
        result = new Runner(options.build()).runSingle();
      } catch (RunnerException e) {
        throw new IllegalStateException("A read failed under JMH", e);
      } finally {
        current = null;
      }
      double nanos = result.getPrimaryResult().getScore();
      double bytes =
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
      return new Cost(nanos, bytes, (long) (time.toNanos() / nanos));
    }
  }

  @Benchmark
  public @Nullable Item get() {
    int place = next;
    next = place + 1 == keys.size() ? 0 : place + 1;
    Item item = node.get(keys.key(place));
    return present ? KeyRing.verified(item, keys.id(place)) : item;
  }
}
