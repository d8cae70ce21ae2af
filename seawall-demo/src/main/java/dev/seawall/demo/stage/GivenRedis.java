package dev.seawall.demo.stage;

import static java.util.Objects.requireNonNull;

import dev.seawall.Seawall;
import dev.seawall.testkit.FaultProxy;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** The user's server. It is never killed or flushed: an outage only cuts the demo's connections. */
final class GivenRedis implements Redis {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int KEYS_A_CALL = 1_000;

  /** What a proxy can stand in front of: a plain port of this machine. */
  private static final Pattern LOCAL =
      Pattern.compile("^(redis://(?:[^/]*@)?)(?:localhost|127\\.0\\.0\\.1)(?::\\d+)?(?=$|[/?])");

  private final List<String> namespaces = new ArrayList<>();
  private final RedisURI address;
  private final @Nullable FaultProxy proxy;
  private final String uri;

  GivenRedis(String given) {
    try {
      // Unlike Lettuce's, this parser's errors do not quote the password.
      Seawall.builder().redis(given);
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
    address = RedisURI.create(given);
    address.setTimeout(TIMEOUT);
    if (String.valueOf(address.getHost()).contains(",")
        || call("Cannot use Redis", redis -> redis.info("cluster")).contains("cluster_enabled:1")) {
      throw new Refusal(
          "The hand-written side cannot use a Redis Cluster. Give --redis one server, or Sentinels.");
    }
    Matcher local = LOCAL.matcher(given);
    proxy = local.find() ? FaultProxy.to(address.getPort()) : null;
    uri = proxy == null ? given : local.replaceFirst("$1" + "127.0.0.1:" + proxy.port());
  }

  private <T> T call(String failure, Function<RedisCommands<String, String>, T> commands) {
    try (RedisClient client = RedisClient.create(address)) {
      client.setOptions(
          ClientOptions.builder()
              .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
              .build());
      return commands.apply(client.connect().sync());
    } catch (RedisException e) {
      throw new Refusal(
          "%s: %s%nCheck that it runs, and the address and password in --redis."
              .formatted(failure, NestedExceptionUtils.getMostSpecificCause(e).getMessage()));
    }
  }

  @Override
  public String uri() {
    return uri;
  }

  @Override
  public String newNamespace() {
    String namespace = Redis.super.newNamespace();
    namespaces.add(namespace);
    return namespace;
  }

  @Override
  public Optional<String> whyNoOutage() {
    return proxy == null
        ? Optional.of(
            "the demo never kills your Redis, and can cut its connections only to a redis:// URI on localhost")
        : Optional.empty();
  }

  @Override
  public void beginOutage() {
    requireNonNull(proxy).refuse();
    proxy.cut();
  }

  @Override
  public void endOutage() {
    requireNonNull(proxy).heal();
  }

  @Override
  public void close() {
    if (proxy != null) {
      proxy.close();
    }
    for (String namespace : namespaces) {
      call(
          "Cannot delete the keys %s:* and sw:%<s:*".formatted(namespace),
          redis -> delete(redis, namespace + ":*") + delete(redis, "sw:" + namespace + ":*"));
    }
  }

  private static long delete(RedisCommands<String, String> redis, String pattern) {
    ScanArgs own = ScanArgs.Builder.matches(pattern).limit(KEYS_A_CALL);
    String[] keys = ScanIterator.scan(redis, own).stream().toArray(String[]::new);
    long deleted = 0;
    for (int from = 0; from < keys.length; from += KEYS_A_CALL) {
      deleted +=
          redis.del(Arrays.copyOfRange(keys, from, Math.min(keys.length, from + KEYS_A_CALL)));
    }
    return deleted;
  }

  @Override
  public String toString() {
    return "your Redis";
  }
}
