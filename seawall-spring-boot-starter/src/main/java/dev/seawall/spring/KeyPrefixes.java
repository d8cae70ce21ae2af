package dev.seawall.spring;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/**
 * Reads a {@link CacheKeyPrefix}. What it gives at start-up names the namespace. One that gives
 * more during a call, such as the current tenant, keeps apart keys that are otherwise equal.
 */
final class KeyPrefixes {
  /** Stands for the name of any cache. */
  private static final String NAME = "\0";

  private KeyPrefixes() {}

  static String fixedPart(RedisCacheConfiguration configuration) {
    String prefix = configuration.usePrefix() ? atStartUp(configuration, "") : null;
    return prefix == null ? "" : prefix.replaceFirst(CacheKeyPrefix.SEPARATOR + "$", "");
  }

  /** From a cache's name to its prefix at that moment; empty if that is as it was at start-up. */
  static UnaryOperator<String> varyingPart(RedisCacheConfiguration configuration) {
    String author = configuration.getKeyPrefix().getClass().getPackageName();
    if (!configuration.usePrefix() || author.equals(CacheKeyPrefix.class.getPackageName())) {
      return cache -> "";
    }
    String pattern = atStartUp(configuration, NAME);
    return cache -> {
      String now = configuration.getKeyPrefixFor(cache);
      return pattern != null && now.equals(pattern.replace(NAME, cache)) ? "" : now;
    };
  }

  private static @Nullable String atStartUp(RedisCacheConfiguration configuration, String cache) {
    try {
      return configuration.getKeyPrefixFor(cache);
    } catch (RuntimeException needsARequest) {
      return null;
    }
  }
}
