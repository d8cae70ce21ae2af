package dev.seawall.spring.internal.cache;

import dev.seawall.Codec;
import dev.seawall.spring.internal.values.Cached;
import java.time.Duration;

/**
 * A value on its way into a cache.
 *
 * @param ttl decided beforehand, as it may depend on the key; zero once it is read back
 */
public record Entry(Cached cached, Duration ttl) {
  /** For the core, to which zero means that the value is not to be stored. */
  public Duration lifetime() {
    return cached.store() ? ttl : Duration.ZERO;
  }

  /** The codec that stores only the value. */
  public static Codec<Entry> codec(Codec<Cached> values) {
    return new Codec<>() {
      @Override
      public byte[] encode(Entry entry) throws Exception {
        return values.encode(entry.cached);
      }

      @Override
      public Entry decode(byte[] bytes) throws Exception {
        return new Entry(values.decode(bytes), Duration.ZERO);
      }

      @Override
      public Entry copy(Entry entry) throws Exception {
        return new Entry(values.copy(entry.cached), entry.ttl);
      }

      @Override
      public String schema() {
        return values.schema();
      }
    };
  }
}
