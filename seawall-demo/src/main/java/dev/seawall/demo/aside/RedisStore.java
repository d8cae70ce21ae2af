package dev.seawall.demo.aside;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Redis through Lettuce, set up to fail fast while it is out and to find it soon when it is back.
 */
public final class RedisStore implements Store {
  private static final System.Logger LOG = System.getLogger(RedisStore.class.getName());

  private final ClientResources resources =
      ClientResources.builder().reconnectDelay(Delay.constant(Duration.ofMillis(200))).build();
  private final RedisClient client;
  private final StatefulRedisConnection<String, String> redis;
  private final String prefix;

  public RedisStore(String uri, String prefix, Duration timeout) {
    this.prefix = prefix;
    client = RedisClient.create(resources, uri);
    client.setOptions(
        ClientOptions.builder()
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .build());
    redis = client.connect();
    redis.setTimeout(timeout);
  }

  @Override
  public @Nullable String get(String key) {
    return orNull(() -> redis.sync().get(prefix + key));
  }

  @Override
  public void set(Map<String, String> entries, Duration ttl) {
    orNull(
        () ->
            LettuceFutures.awaitAll(
                redis.getTimeout(),
                entries.entrySet().stream()
                    .map(
                        e ->
                            redis.async().psetex(prefix + e.getKey(), ttl.toMillis(), e.getValue()))
                    .toArray(Future<?>[]::new)));
  }

  @Override
  public void delete(List<String> keys) {
    orNull(() -> redis.sync().del(keys.stream().map(prefix::concat).toArray(String[]::new)));
  }

  private static <T> @Nullable T orNull(Supplier<T> command) {
    try {
      return command.get();
    } catch (RedisException e) {
      LOG.log(System.Logger.Level.DEBUG, "Going on without Redis", e);
      return null;
    }
  }

  @Override
  public boolean isConnected() {
    return redis.isOpen();
  }

  @Override
  public void close() {
    client.shutdown();
    resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
