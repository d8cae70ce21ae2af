package dev.seawall.spring.dashboard;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The node's caches by name, typed and annotated. Asking for a name never builds one. */
final class Caches {
  private final Map<String, Cache<?, ?>> byName = new ConcurrentSkipListMap<>();

  Caches(Seawall seawall) {
    seawall.control().onEachCache(cache -> byName.put(cache.name(), cache));
  }

  Collection<Cache<?, ?>> all() {
    return byName.values();
  }

  Cache<?, ?> named(@Nullable String name) {
    if (name == null) {
      throw new Refusal("Name the cache, in the parameter 'cache'.");
    }
    Cache<?, ?> cache = byName.get(name);
    if (cache == null) {
      throw new Refusal(
          STATUS_NOT_FOUND,
          "This node has no cache of that name. Check its spelling; an annotated cache may be built only when it is first used.");
    }
    return cache;
  }
}
