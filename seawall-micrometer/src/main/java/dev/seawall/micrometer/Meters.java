package dev.seawall.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Registers meters that read one source. Micrometer holds a meter's object weakly and its function
 * strongly, so the readings go in the function, and the object is the registry itself.
 */
record Meters<S>(MeterRegistry registry, Snapshots<S> snapshots, Tags tags) {
  Meters<S> tagged(String key, String value) {
    return new Meters<>(registry, snapshots, tags.and(key, value));
  }

  void counter(String name, String description, ToDoubleFunction<S> figure) {
    FunctionCounter.builder(name, registry, reading(figure))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  void gauge(String name, String description, ToDoubleFunction<S> figure) {
    Gauge.builder(name, registry, reading(figure))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  void time(String name, String description, Function<S, Duration> figure) {
    ToDoubleFunction<S> nanos = snapshot -> (double) figure.apply(snapshot).toNanos();
    TimeGauge.builder(name, registry, TimeUnit.NANOSECONDS, reading(nanos))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private ToDoubleFunction<MeterRegistry> reading(ToDoubleFunction<S> figure) {
    DoubleSupplier meter = snapshots.meter(figure);
    return unused -> meter.getAsDouble();
  }
}
