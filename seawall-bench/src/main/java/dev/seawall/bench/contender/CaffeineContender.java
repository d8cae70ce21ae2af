package dev.seawall.bench.contender;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import org.jspecify.annotations.Nullable;

/** The limit for local hits: a bounded Caffeine cache that hears of no other node. */
public final class CaffeineContender implements Contender {
  private final LoadingCache<Object, @Nullable Item> cache;

  public static Contender open(Setup setup) {
    return new CaffeineContender(setup, Caffeine.newBuilder());
  }

  public static Contender withExpiry(Setup setup) {
    return new CaffeineContender(setup, Caffeine.newBuilder().expireAfterWrite(setup.ttl()));
  }

  @SuppressWarnings("NullAway") // It does not see that this cache's values are nullable.
  private CaffeineContender(Setup setup, Caffeine<Object, Object> builder) {
    cache = builder.maximumSize(setup.localSize()).build(setup.database()::find);
  }

  @Override
  public @Nullable Item get(Object key) {
    return cache.get(key);
  }

  @Override
  public void invalidate(Object key) {
    cache.invalidate(key);
  }

  @Override
  public void close() {
    cache.invalidateAll();
  }
}
