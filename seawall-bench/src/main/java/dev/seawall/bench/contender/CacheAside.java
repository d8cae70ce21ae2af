package dev.seawall.bench.contender;

import io.lettuce.core.KeyValue;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What people write by hand: GET, on a miss load and SET with a fixed TTL, DEL after a write. */
public class CacheAside implements Contender {
  private final Setup setup;
  private final RedisClient client;
  private final StatefulRedisConnection<String, byte[]> redis;

  public static Contender open(Setup setup) {
    return new CacheAside(setup);
  }

  /** The limit for bulk reads: one {@code MGET} whose replies are not even decoded. */
  public static Contender rawMget(Setup setup) {
    return new CacheAside(setup) {
      @Override
      public Collection<?> getAll(Set<Long> keys) {
        return mget(keys);
      }
    };
  }

  private CacheAside(Setup setup) {
    this.setup = setup;
    client = RedisClient.create(setup.redisUri());
    redis = client.connect(RedisCodec.of(StringCodec.ASCII, ByteArrayCodec.INSTANCE));
  }

  @Override
  public @Nullable Item get(Long key) {
    byte[] cached = redis.sync().get(name(key));
    if (cached != null) {
      return Product.fromBytes(cached);
    }
    Item loaded = setup.database().find(key);
    if (loaded != null) {
      await(List.of(store(key, loaded)));
    }
    return loaded;
  }

  @Override
  public Collection<?> getAll(Set<Long> keys) {
    List<Item> found = new ArrayList<>(keys.size());
    Set<Long> missing = new HashSet<>();
    var replies = mget(keys).iterator();
    for (Long key : keys) {
      KeyValue<String, byte[]> reply = replies.next();
      if (reply.hasValue()) {
        found.add(Product.fromBytes(reply.getValue()));
      } else {
        missing.add(key);
      }
    }
    if (!missing.isEmpty()) {
      found.addAll(load(missing));
    }
    return found;
  }

  @Override
  public void fill(Set<Long> keys) {
    load(keys);
  }

  @Override
  public void invalidate(Long key) {
    redis.sync().del(name(key));
  }

  @Override
  public void close() {
    client.shutdown();
  }

  List<KeyValue<String, byte[]>> mget(Set<Long> keys) {
    return redis.sync().mget(keys.stream().map(this::name).toArray(String[]::new));
  }

  private Collection<Item> load(Set<Long> keys) {
    var loaded = setup.database().findAll(keys);
    List<Future<?>> stores = new ArrayList<>();
    loaded.forEach((key, item) -> stores.add(store(key, item)));
    await(stores);
    return loaded.values();
  }

  private Future<?> store(Long key, Item item) {
    return redis.async().psetex(name(key), setup.ttl().toMillis(), ((Product) item).toBytes());
  }

  private void await(List<Future<?>> stores) {
    if (!LettuceFutures.awaitAll(redis.getTimeout(), stores.toArray(Future<?>[]::new))) {
      throw new IllegalStateException("Redis did not store values within " + redis.getTimeout());
    }
  }

  private String name(Long key) {
    return setup.name() + ':' + key;
  }
}
