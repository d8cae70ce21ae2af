package dev.seawall.bench.redisson;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.Setup;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.MapLoader;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.api.options.MapOptions;
import org.redisson.config.Config;
import org.redisson.config.ReadMode;

/**
 * Redisson's local cached map, keyed by the object rather than by a hash of its encoding, or its
 * plain map where a row wants no local tier. Neither expires or evicts entries, which would only
 * slow its hits.
 */
public final class RedissonContender implements Contender {
  private final Database database;
  private final RedissonClient client;
  private final RMap<Object, Item> map;

  public static Contender open(Setup setup) {
    return new RedissonContender(setup);
  }

  private RedissonContender(Setup setup) {
    database = setup.database();
    Config config = new Config();
    if (setup.isCluster()) {
      // Its default is to read from replicas, which may be behind.
      config.useClusterServers().addNodeAddress(setup.seedUri()).setReadMode(ReadMode.MASTER);
    } else {
      config.useSingleServer().setAddress(setup.redisUri());
    }
    client = Redisson.create(config);
    map =
        setup.localSize() == 0
            ? client.getMap(MapOptions.<Object, Item>name(setup.name()).loader(loader()))
            : client.getLocalCachedMap(
                LocalCachedMapOptions.<Object, Item>name(setup.name())
                    .cacheSize(setup.localSize())
                    .useObjectAsCacheKey(true)
                    .storeCacheMiss(true)
                    .reconnectionStrategy(LocalCachedMapOptions.ReconnectionStrategy.CLEAR)
                    .loader(loader()));
  }

  private MapLoader<Object, Item> loader() {
    return new MapLoader<>() {
      @Override
      public @Nullable Item load(Object key) {
        return database.find(key);
      }

      @Override
      public Iterable<Object> loadAllKeys() {
        return List.of();
      }
    };
  }

  @Override
  public @Nullable Item get(Object key) {
    return map.get(key);
  }

  @Override
  public Collection<? extends Item> getAll(Set<Object> keys) {
    return map.getAll(keys).values();
  }

  @Override
  public CompletableFuture<?> getAsync(Object key) {
    return map.getAsync(key).toCompletableFuture();
  }

  @Override
  public void fill(Set<Object> keys) {
    map.putAll(database.findAll(keys));
  }

  @Override
  public void invalidate(Object key) {
    map.fastRemove(key);
  }

  @Override
  public void close() {
    client.shutdown(0, 2, TimeUnit.SECONDS);
  }
}
