package dev.seawall.bench.spring;

import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.cache.RedisCacheWriter.RedisCacheWriterConfigurer;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Spring's {@code RedisCache} on one shared Lettuce connection, with a hand-written codec. */
public final class SpringContender implements Contender {
  private final Database database;
  private final LettuceConnectionFactory connections;
  private final Cache cache;

  /** Puts and evictions wait for Redis, as every other contender's evictions do. */
  public static Contender open(Setup setup) {
    return new SpringContender(setup, RedisCacheWriterConfigurer::immediateWrites);
  }

  /** Spring's default: puts and evictions return before Redis has them. */
  public static Contender withAsyncWrites(Setup setup) {
    return new SpringContender(setup, writer -> {});
  }

  /** One lock in Redis for the whole cache, held during each load and polled by everyone else. */
  public static Contender withLocking(Setup setup) {
    return new SpringContender(
        setup,
        writer ->
            writer.immediateWrites().enableLocking(lock -> lock.sleepTime(Duration.ofMillis(10))));
  }

  private SpringContender(Setup setup, Consumer<RedisCacheWriterConfigurer> writer) {
    database = setup.database();
    connections =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(setup.redisUri()));
    connections.start();
    var configuration =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(setup.ttl())
            .serializeValuesWith(SerializationPair.fromSerializer(new ProductSerializer()));
    var manager =
        RedisCacheManager.builder(RedisCacheWriter.create(connections, writer))
            .cacheDefaults(configuration)
            .build();
    cache = requireNonNull(manager.getCache(setup.name()));
  }

  @Override
  public @Nullable Item get(Long key) {
    return cache.<@Nullable Item>get(key, () -> database.find(key));
  }

  /** Spring's cache interface has no bulk read. */
  @Override
  public Collection<?> getAll(Set<Long> keys) {
    return keys.stream().map(this::get).toList();
  }

  @Override
  public void invalidate(Long key) {
    cache.evict(key);
  }

  @Override
  public void close() {
    connections.destroy();
  }

  private static final class ProductSerializer implements RedisSerializer<Product> {
    @Override
    public byte[] serialize(@Nullable Product product) {
      return requireNonNull(product).toBytes();
    }

    @Override
    public @Nullable Product deserialize(byte @Nullable [] bytes) {
      return bytes == null ? null : Product.fromBytes(bytes);
    }
  }
}
