package dev.seawall.spring.feed;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.cdc.Mappings;
import dev.seawall.spi.CacheControl;
import dev.seawall.spring.SeawallCacheManager;
import dev.seawall.spring.feed.FeedProperties.TableToCache;
import dev.seawall.spring.values.CacheKeys;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** Turns the mappings in properties into {@link Mappings}. */
final class PropertyMappings {
  private static final Pattern COLUMN = Pattern.compile("\\{([^{}]+)}");

  private final Map<String, Cache<?, ?>> caches = new ConcurrentSkipListMap<>();
  private final Set<String> annotated = new HashSet<>();
  private final Mappings.Builder builder = Mappings.builder();

  PropertyMappings(Seawall seawall, Stream<SeawallCacheManager> managers) {
    seawall.control().onEachCache(cache -> caches.put(cache.name(), cache));
    managers.forEach(manager -> annotated.addAll(manager.getCacheNames()));
  }

  Mappings of(List<TableToCache> mappings) {
    mappings.forEach(this::add);
    return builder.build();
  }

  private void add(TableToCache mapping) {
    Cache<?, ?> cache = caches.get(mapping.cache().strip());
    if (cache == null) {
      throw new IllegalArgumentException(
          "seawall.feed.mappings names cache '%s', but the caches are %s. One that is first used later must be listed in spring.cache.cache-names."
              .formatted(mapping.cache(), caches.keySet()));
    }
    // Spring's keys have no declared type, so their texts follow rules of their own.
    Function<Object, String> text =
        annotated.contains(cache.name()) ? CacheKeys::text : String::valueOf;
    String template = mapping.key();
    if (mapping.clearOnAnyChange()) {
      builder.clearOnAnyChange(mapping.table(), cache);
    } else if (template != null) {
      List<String> columns = COLUMN.matcher(template).results().map(one -> one.group(1)).toList();
      builder.keys(
          mapping.table(), ofStrings(cache), columns, parts -> text.apply(fill(template, parts)));
    } else if (annotated.contains(cache.name())) {
      builder.keys(
          mapping.table(),
          ofStrings(cache),
          mapping.columns(),
          parts -> {
            // Spring takes a single argument for the key, but wraps a null as it does several.
            String single = parts.size() == 1 ? parts.get(0) : null;
            return text.apply(single != null ? single : new SimpleKey(parts.toArray()));
          });
      if (mapping.columns().size() > 1) {
        // The key of an expression such as {#shop, #sku}, which the mapping may mean as well.
        builder.keys(mapping.table(), ofStrings(cache), mapping.columns(), text::apply);
      }
    } else {
      builder.keys(mapping.table(), cache, mapping.columns().toArray(String[]::new));
    }
  }

  /** A NULL becomes "null", as it does when an expression joins it to a string. */
  private static String fill(String template, List<@Nullable String> parts) {
    Iterator<@Nullable String> next = parts.iterator();
    return COLUMN
        .matcher(template)
        .replaceAll(column -> Matcher.quoteReplacement(String.valueOf(next.next())));
  }

  @SuppressWarnings("unchecked") // The declared type is checked first.
  private static Cache<String, ?> ofStrings(Cache<?, ?> cache) {
    if (CacheControl.of(cache).keyType() != String.class) {
      throw new IllegalArgumentException(
          "The keys of cache '%s' are no strings. Map it with columns, not with key."
              .formatted(cache.name()));
    }
    return (Cache<String, ?>) cache;
  }
}
