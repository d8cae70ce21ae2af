package dev.seawall.chaos.node;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table in MariaDB. Each statement commits by itself, so a frozen node holds no row lock. */
final class Table {
  private final HikariDataSource pool;
  private final String name;

  Table(HikariDataSource pool, String name) {
    this.pool = pool;
    this.name = name;
    execute(
        "CREATE TABLE IF NOT EXISTS %s (id BIGINT PRIMARY KEY, version BIGINT)".formatted(name));
  }

  /** One result in 20 is held up on its way back, which gives a write the time to overtake it. */
  Map<Long, Row> find(Collection<? extends Long> keys) {
    String ids = keys.stream().map(String::valueOf).collect(Collectors.joining(","));
    Map<Long, Row> rows = new HashMap<>();
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet found =
            statement.executeQuery(
                "SELECT id, version FROM " + name + " WHERE id IN (" + ids + ")")) {
      while (found.next()) {
        rows.put(found.getLong(1), new Row(found.getLong(1), found.getLong(2)));
      }
    } catch (SQLException e) {
      throw new IllegalStateException("The database failed", e);
    }
    if (ThreadLocalRandom.current().nextInt(20) == 0) {
      Pause.millis(ThreadLocalRandom.current().nextInt(20));
    }
    return rows;
  }

  @Nullable Row find(long key) {
    return find(List.of(key)).get(key);
  }

  /** A row's version never falls, whatever the order in which writers arrive. */
  void raise(long key, long version) {
    execute(
        "INSERT INTO "
            + name
            + " VALUES ("
            + key
            + ", "
            + version
            + ") ON DUPLICATE KEY UPDATE version = GREATEST(version, VALUES(version))");
  }

  private void execute(String sql) {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException("The database failed", e);
    }
  }
}
