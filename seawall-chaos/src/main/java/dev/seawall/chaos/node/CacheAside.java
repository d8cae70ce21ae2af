package dev.seawall.chaos.node;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What people write by hand: get, else load and set; and delete after the commit. */
final class CacheAside implements Client {
  private final StatefulRedisConnection<String, String> redis;
  private final Table table;
  private final LongAdder hits = new LongAdder();

  CacheAside(String uri, Table table) {
    redis = RedisClient.create(uri).connect();
    this.table = table;
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public @Nullable Row get(long key) {
    return orLoad(key, redis.sync().get("" + key));
  }

  private @Nullable Row orLoad(long key, @Nullable String cached) {
    if (cached != null) {
      hits.increment();
      return cached.isEmpty() ? null : new Row(key, Long.parseLong(cached));
    }
    Row row = table.find(key);
    redis.sync().setex("" + key, 600, row == null ? "" : "" + row.version());
    return row;
  }

  @Override
  public Map<Long, Row> getAll(List<Long> keys) {
    Map<Long, Row> rows = new HashMap<>();
    for (KeyValue<String, String> cached :
        redis.sync().mget(keys.stream().map(String::valueOf).toArray(String[]::new))) {
      Row row =
          orLoad(Long.parseLong(cached.getKey()), cached.hasValue() ? cached.getValue() : null);
      if (row != null) {
        rows.put(row.key(), row);
      }
    }
    return rows;
  }

  @Override
  public CompletableFuture<@Nullable Row> getAsync(long key) {
    return CompletableFuture.completedFuture(get(key));
  }

  @Override
  public boolean update(long key, Runnable commit) {
    commit.run();
    return invalidate(key);
  }

  @Override
  public boolean invalidate(long key) {
    redis.sync().del("" + key);
    return true;
  }

  @Override
  public boolean clear() {
    redis.sync().flushdb();
    return true;
  }

  @Override
  public boolean isSettled() {
    return true;
  }

  @Override
  public Map<String, Long> hits() {
    return Map.of(Counts.REDIS_HITS, hits.sum());
  }
}
