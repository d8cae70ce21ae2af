package dev.seawall.bench.contender;

import io.lettuce.core.KeyValue;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.nio.ByteBuffer;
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
  final StatefulRedisConnection<String, byte[]> redis;

  private record Undecoded(ByteBuffer bytes) implements Item {
    @Override
    public long id() {
      return bytes.getLong(0);
    }

    @Override
    public long version() {
      return bytes.getLong(Long.BYTES);
    }
  }

  public static Contender open(Setup setup) {
    return new CacheAside(setup);
  }

  /** The limit for bulk reads: one {@code MGET} whose replies are not even decoded. */
  public static Contender rawMget(Setup setup) {
    return new CacheAside(setup) {
      @Override
      public Collection<? extends Item> getAll(Set<Object> keys) {
        return mget(keys).stream()
            .map(reply -> new Undecoded(ByteBuffer.wrap(reply.getValue())))
            .toList();
      }
    };
  }

  CacheAside(Setup setup) {
    this.setup = setup;
    client = RedisClient.create(setup.redisUri());
    redis = client.connect(RedisCodec.of(StringCodec.ASCII, ByteArrayCodec.INSTANCE));
  }

  @Override
  public @Nullable Item get(Object key) {
    byte[] cached = redis.sync().get(name(key));
    if (cached != null) {
      return setup.database().values().decode(cached);
    }
    Item loaded = setup.database().find(key);
    if (loaded != null) {
      await(List.of(store(key, loaded)));
    }
    return loaded;
  }

  @Override
  public Collection<? extends Item> getAll(Set<Object> keys) {
    List<Item> found = new ArrayList<>(keys.size());
    Set<Object> missing = new HashSet<>();
    var replies = mget(keys).iterator();
    for (Object key : keys) {
      KeyValue<String, byte[]> reply = replies.next();
      if (reply.hasValue()) {
        found.add(setup.database().values().decode(reply.getValue()));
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
  public void fill(Set<Object> keys) {
    load(keys);
  }

  @Override
  public void invalidate(Object key) {
    redis.sync().del(name(key));
  }

  @Override
  public void close() {
    client.shutdown();
  }

  List<KeyValue<String, byte[]>> mget(Set<Object> keys) {
    return redis.sync().mget(keys.stream().map(this::name).toArray(String[]::new));
  }

  private Collection<Item> load(Set<Object> keys) {
    var loaded = setup.database().findAll(keys);
    List<Future<?>> stores = new ArrayList<>();
    loaded.forEach((key, item) -> stores.add(store(key, item)));
    await(stores);
    return loaded.values();
  }

  private Future<?> store(Object key, Item item) {
    return redis
        .async()
        .psetex(name(key), setup.ttl().toMillis(), setup.database().values().encode(item));
  }

  private void await(List<Future<?>> stores) {
    if (!LettuceFutures.awaitAll(redis.getTimeout(), stores.toArray(Future<?>[]::new))) {
      throw new IllegalStateException("Redis did not store values within " + redis.getTimeout());
    }
  }

  String name(Object key) {
    return setup.name() + ':' + key;
  }
}
