package dev.seawall.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.StaticCredentialsProvider;
import io.lettuce.core.internal.HostAndPort;
import io.netty.util.NetUtil;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a user's URI says: where to start looking for Redis, and how to log in. Immutable. */
public final class Endpoints {
  private static final Set<String> SCHEMES =
      Set.of("redis", "rediss", "redis+ssl", "redis+tls", "redis-sentinel", "rediss-sentinel");

  private final RedisURI uri;
  private final List<HostAndPort> seeds = new ArrayList<>();

  private Endpoints(RedisURI uri) {
    this.uri = uri;
    if (sentinels().isEmpty()) {
      for (String host : uri.getHost().split(",", -1)) {
        HostAndPort seed = HostAndPort.parse(host);
        seeds.add(seed.hasPort() ? seed : HostAndPort.of(seed.getHostText(), uri.getPort()));
      }
    }
  }

  /** No error repeats any of {@code text}, and none has a cause that does: it holds a password. */
  // The parsers' own exceptions quote their input.
  @SuppressWarnings("UnusedException")
  public static Endpoints parse(String text) {
    URI parsed;
    try {
      parsed = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw malformed(e.getReason() + " at index " + e.getIndex());
    }
    if (parsed.getScheme() == null || !SCHEMES.contains(parsed.getScheme())) {
      throw malformed("it must start with redis://, rediss:// or redis-sentinel://");
    }
    if (parsed.getRawAuthority() == null) {
      throw malformed("it has no host");
    }
    boolean sentinel = parsed.getScheme().endsWith("-sentinel");
    // An unescaped '/', '?' or '#' in a password would make its start pass for the host.
    if ((parsed.getRawPath() + parsed.getRawQuery() + parsed.getRawFragment()).contains("@")) {
      throw malformed("it has an '@' after the host");
    }
    if (!parsed.getRawPath().matches("(/\\d{0,9})?")) {
      throw malformed("the path must be a database number");
    }
    try {
      Endpoints endpoints = new Endpoints(RedisURI.create(parsed));
      if (endpoints.seeds.stream().anyMatch(s -> !isHost(s.getHostText()))) {
        throw new IllegalArgumentException();
      }
      endpoints.logInToSentinels(parsed);
      return endpoints;
    } catch (RuntimeException e) {
      throw malformed(
          sentinel
              ? "a host, port or option is not valid, or the #name of the primary is missing"
              : "a host, port or option is not valid");
    }
  }

  /** In {@code host:port:password} all three would pass for an IPv6 address, and be logged. */
  private static boolean isHost(String text) {
    return text.matches("[\\w.-]+") || NetUtil.isValidIpV6Address(text);
  }

  /**
   * Lettuce gives a URI's credentials to the data servers alone. The default user's password goes
   * to the Sentinels too, since one that needs none accepts any; a named user may not exist there.
   */
  private void logInToSentinels(URI parsed) {
    String user = option(parsed, "sentinelUsername");
    String password = option(parsed, "sentinelPassword");
    for (RedisURI sentinel : sentinels()) {
      if (password != null) {
        sentinel.setCredentialsProvider(
            new StaticCredentialsProvider(user == null ? "default" : user, password.toCharArray()));
      } else if (parsed.getRawAuthority().matches("((default)?:.*|[^:]*)@.*")) {
        sentinel.applyAuthentication(uri);
      }
    }
  }

  private static @Nullable String option(URI parsed, String name) {
    Matcher option =
        Pattern.compile("(?:^|&)" + name + "=([^&]*)")
            .matcher(String.valueOf(parsed.getRawQuery()));
    // As in the rest of a URI, '+' stands for itself.
    return option.find() ? URLDecoder.decode(option.group(1).replace("+", "%2B"), UTF_8) : null;
  }

  private static IllegalArgumentException malformed(String reason) {
    return new IllegalArgumentException(
        "The Redis URI is malformed: "
            + reason
            + ". Write redis://[user:password@]host:port[/database], and percent-encode any"
            + " special character in the password.");
  }

  List<HostAndPort> seeds() {
    return seeds;
  }

  List<RedisURI> sentinels() {
    return uri.getSentinels();
  }

  String primaryName() {
    return uri.getSentinelMasterId();
  }

  int database() {
    return uri.getDatabase();
  }

  /** The URI of one data server, with the user's credentials, database and TLS settings. */
  RedisURI server(HostAndPort address) {
    RedisURI server = RedisURI.create(address.getHostText(), address.getPort());
    server.applyAuthentication(uri);
    server.applySsl(uri);
    server.setDatabase(uri.getDatabase());
    server.setClientName(uri.getClientName());
    return server;
  }
}
