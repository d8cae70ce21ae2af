package dev.seawall.demo;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Cache-aside on Redis, with a fixed TTL. */
final class RedisCacheAside extends CacheAsideNode {
  private static final Duration TTL = Duration.ofMinutes(10);

  private final String prefix;
  private final RedisClient client;
  private final RedisCommands<String, String> redis;

  RedisCacheAside(Shop shop, String namespace, String redisUri) {
    super(shop);
    prefix = namespace + ":";
    client = RedisClient.create(redisUri);
    redis = client.connect().sync();
  }

  @Override
  @Nullable Product lookUp(long id) {
    String text = redis.get(prefix + id);
    if (text == null) {
      return null;
    }
    String[] fields = text.split(" ", 2);
    return new Product(id, Long.parseLong(fields[0]), fields[1]);
  }

  @Override
  void store(Product product) {
    String text = product.version() + " " + product.description();
    redis.setex(prefix + product.id(), TTL.toSeconds(), text);
  }

  @Override
  void delete(long id) {
    redis.del(prefix + id);
  }

  @Override
  public long localHits() {
    return 0;
  }

  @Override
  public long redisHits() {
    return hits();
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
