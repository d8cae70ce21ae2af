package dev.seawall.bench.contender;

import dev.seawall.Cache;
import dev.seawall.CacheBuilder;
import dev.seawall.CacheStats;
import dev.seawall.Confirmation;
import dev.seawall.Seawall;
import dev.seawall.bench.contender.Setup.Feature;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Seawall with its defaults, so with every promise on. */
public final class SeawallContender implements Contender {
  private static final Duration READY_WITHIN = Duration.ofMinutes(2);

  private final Seawall seawall;
  private final Cache<Long, Item> cache;

  public static Contender open(Setup setup) {
    return new SeawallContender(setup, builder -> {});
  }

  public static Contender withoutSampling(Setup setup) {
    return new SeawallContender(setup, builder -> builder.hotKeys(0));
  }

  private SeawallContender(Setup setup, Consumer<CacheBuilder<Long, Item>> variant) {
    seawall = Seawall.builder().namespace(setup.name()).redis(setup.redisUri()).build();
    Database database = setup.database();
    @SuppressWarnings("unchecked") // The database returns values of this class only.
    Class<Item> type = (Class<Item>) database.valueType();
    CacheBuilder<Long, Item> builder =
        seawall.cache("items", Long.class, type).ttl(setup.ttl()).localSize(setup.localSize());
    if (setup.has(Feature.BULK_LOADER)) {
      builder.bulkLoader(database::findAll);
    }
    if (setup.has(Feature.KNOWN_KEYS)) {
      builder.knownKeys(database::forEachKey);
    }
    variant.accept(builder);
    cache = builder.build(database::find);
    if (!seawall.awaitReady(READY_WITHIN)) {
      throw new IllegalStateException("Seawall was not ready within " + READY_WITHIN);
    }
  }

  @Override
  public @Nullable Item get(Long key) {
    return cache.get(key);
  }

  @Override
  public Collection<?> getAll(Set<Long> keys) {
    return cache.getAll(keys).values();
  }

  @Override
  public void invalidate(Long key) {
    if (cache.invalidate(key) != Confirmation.CONFIRMED) {
      throw new IllegalStateException("An invalidation was left pending: is the machine busy?");
    }
  }

  @Override
  public LongSupplier countLocalHits() {
    return () -> stats().localHits();
  }

  /** For the figures that no peer has. */
  public CacheStats stats() {
    return cache.stats();
  }

  @Override
  public void close() {
    seawall.close();
  }
}
