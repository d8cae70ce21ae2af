package dev.seawall.internal.redis;

import io.lettuce.core.SslOptions;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** What TLS connections present and trust. Null stands for the JVM's own. */
public record Certificates(@Nullable KeyManagerFactory keys, @Nullable TrustManagerFactory trust) {
  SslOptions options() {
    SslOptions.Builder options = SslOptions.builder();
    if (keys != null) {
      options.keyManager(keys);
    }
    if (trust != null) {
      options.trustManager(trust);
    }
    return options.build();
  }
}
