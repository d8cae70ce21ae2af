package dev.seawall;

import static dev.seawall.Priority.CRITICAL;
import static dev.seawall.Traffic.ids;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.testkit.MariaDbServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class DatabaseOutageTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();

  private static String select(MariaDbServer database, String sql, long id) throws SQLException {
    try (Connection connection = DriverManager.getConnection(database.jdbcUrl());
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setLong(1, id);
      try (ResultSet row = statement.executeQuery()) {
        return row.next() ? row.getString(1) : null;
      }
    }
  }

  @Test
  void breakerIgnoresBadQueriesOpensWhenTheDatabaseDiesAndClosesWhenItIsBack() {
    MariaDbServer database = fleet.own(MariaDbServer.start());
    Seawall node = clock.node(fleet);
    Cache<Long, String> cache =
        Fleet.rows(node).build(id -> select(database, "SELECT CONCAT('v', ?)", id));
    for (long id : ids(1, 25)) {
      assertThatThrownBy(() -> cache.get(id, key -> select(database, "SELECT ? FROM missing", key)))
          .hasCauseInstanceOf(SQLException.class);
    }
    assertThat(cache.get(1L)).isEqualTo("v1");

    database.kill();
    for (long id : ids(11, 20)) {
      assertThatThrownBy(() -> cache.get(id)).hasCauseInstanceOf(SQLException.class);
    }
    long queries = cache.stats().queries();
    assertThatThrownBy(() -> cache.get(21L, CRITICAL))
        .isInstanceOf(OverloadedException.class)
        .hasMessageContainingAll("'rows'", "breaker");
    assertThat(cache.stats().queries()).isEqualTo(queries);
    assertThat(cache.get(1L)).as("a hit").isEqualTo("v1");

    clock.advance(ofSeconds(1));
    assertThatThrownBy(() -> cache.get(22L)).as("the probe").hasCauseInstanceOf(SQLException.class);
    assertThatThrownBy(() -> cache.get(23L)).isInstanceOf(OverloadedException.class);

    database.restart();
    clock.advance(ofSeconds(1));
    assertThat(cache.get(24L)).isEqualTo("v24");
    assertThat(cache.getAll(ids(31, 40))).hasSize(10);
  }

  @Test
  void applicationsOwnExceptionsNeverOpenTheBreaker() {
    Cache<Long, String> cache =
        Fleet.rows(clock.node(fleet))
            .build(
                id -> {
                  throw new IllegalStateException("not for sale");
                });
    for (long id : ids(1, 100)) {
      assertThatThrownBy(() -> cache.get(id)).hasMessage("not for sale");
    }
    assertThat(cache.stats())
        .returns(100L, CacheStats::failedLoads)
        .returns(0L, CacheStats::refusals);
  }
}
