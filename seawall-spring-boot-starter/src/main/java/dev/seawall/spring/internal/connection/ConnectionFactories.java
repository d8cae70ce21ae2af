package dev.seawall.spring.internal.connection;

import static java.util.Objects.requireNonNull;

import dev.seawall.spring.internal.connection.RedisAddress.Login;
import dev.seawall.spring.internal.connection.RedisAddress.Primary;
import dev.seawall.spring.internal.connection.RedisAddress.Tls;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration.WithAuthentication;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A Lettuce connection factory that the application has built in code, beside any properties. */
final class ConnectionFactories {
  private ConnectionFactories() {}

  static @Nullable RedisAddress find(ApplicationContext context, Tls usual) {
    // Boot's own says nothing that its connection details do not, and hides their certificates.
    if (!(context
                .getBeanProvider(
                    org.springframework.data.redis.connection.RedisConnectionFactory.class)
                .getIfUnique()
            instanceof LettuceConnectionFactory factory)
        || isBoots(context)) {
      return null;
    }
    Tls tls = new Tls(factory.getClientConfiguration().isUseSsl(), usual.bundle());
    RedisSentinelConfiguration sentinel = factory.getSentinelConfiguration();
    if (sentinel != null) {
      Primary primary =
          new Primary(
              requireNonNull(requireNonNull(sentinel.getMaster()).getName()),
              login(sentinel.getSentinelUsername(), sentinel.getSentinelPassword()));
      return RedisAddress.of(
          nodes(sentinel.getSentinels()), primary, sentinel.getDatabase(), login(sentinel), tls);
    }
    RedisClusterConfiguration cluster = factory.getClusterConfiguration();
    if (cluster != null) {
      return RedisAddress.of(nodes(cluster.getClusterNodes()), null, 0, login(cluster), tls);
    }
    RedisStandaloneConfiguration server = factory.getStandaloneConfiguration();
    List<String> node = List.of(RedisAddress.node(server.getHostName(), server.getPort()));
    return RedisAddress.of(node, null, server.getDatabase(), login(server), tls);
  }

  private static boolean isBoots(ApplicationContext context) {
    return context.getAutowireCapableBeanFactory() instanceof ConfigurableListableBeanFactory beans
        && Arrays.stream(beans.getBeanNamesForType(LettuceConnectionFactory.class))
            .filter(beans::containsBeanDefinition)
            .map(name -> String.valueOf(beans.getBeanDefinition(name).getFactoryBeanName()))
            .anyMatch(owner -> owner.startsWith("org.springframework.boot."));
  }

  private static List<String> nodes(Collection<RedisNode> nodes) {
    return nodes.stream()
        .map(
            node ->
                RedisAddress.node(requireNonNull(node.getHost()), requireNonNull(node.getPort())))
        .toList();
  }

  private static Login login(WithAuthentication server) {
    return login(server.getUsername(), server.getPassword());
  }

  private static Login login(@Nullable String user, RedisPassword password) {
    return new Login(user, password.map(String::new).orElse(null));
  }
}
