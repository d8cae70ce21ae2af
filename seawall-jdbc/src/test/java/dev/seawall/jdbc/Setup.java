package dev.seawall.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.seawall.Seawall;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** What nodes in this JVM and in others have in common. */
final class Setup {
  static final String NAMESPACE = "shop \0 商店";
  static final Duration LEASE = Duration.ofSeconds(3);

  private Setup() {}

  static Seawall node(String uri, Duration deadline) {
    return Seawall.builder()
        .namespace(NAMESPACE)
        .redis(uri)
        .leaseTime(LEASE)
        .redisDeadline(deadline)
        .build();
  }

  static HikariDataSource pool(String url, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    return pool;
  }

  static void raise(Connection connection, String table, long id) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("UPDATE " + table + " SET version = version + 1 WHERE id = " + id);
    }
  }
}
