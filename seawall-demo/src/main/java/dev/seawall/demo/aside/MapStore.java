package dev.seawall.demo.aside;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A node's own memory, for a machine with no Redis. */
public final class MapStore implements Store {
  private record Entry(String text, long expiresAt) {}

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();

  @Override
  public @Nullable String get(String key) {
    Entry entry = entries.get(key);
    return entry == null || System.nanoTime() - entry.expiresAt() >= 0 ? null : entry.text();
  }

  @Override
  public void set(Map<String, String> texts, Duration ttl) {
    long expiresAt = System.nanoTime() + ttl.toNanos();
    texts.forEach((key, text) -> entries.put(key, new Entry(text, expiresAt)));
  }

  @Override
  public void delete(List<String> keys) {
    keys.forEach(entries::remove);
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void close() {
    entries.clear();
  }
}
