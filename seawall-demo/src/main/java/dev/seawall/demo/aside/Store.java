package dev.seawall.demo.aside;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Texts with a TTL. No call fails: a store that is out has nothing, and takes nothing. */
public interface Store extends AutoCloseable {
  @Nullable String get(String key);

  void set(Map<String, String> entries, Duration ttl);

  void delete(List<String> keys);

  boolean isConnected();

  @Override
  void close();
}
