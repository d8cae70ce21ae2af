package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatabaseServersTest {
  @Test
  void mariaDbKeepsOptionsAndCommittedRowsOverAKill() throws SQLException {
    try (MariaDbServer database = MariaDbServer.start("--max-connections=42")) {
      survives(database.jdbcUrl(), database::restart, "@@max_connections");
    }
  }

  @Test
  void postgresKeepsOptionsAndCommittedRowsOverAKill() throws SQLException {
    try (PostgresServer database = PostgresServer.start("--max_connections=42")) {
      survives(database.jdbcUrl(), database::restart, "current_setting('max_connections')");
    }
  }

  private static void survives(String url, Runnable restart, String option) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE product (id INT PRIMARY KEY)");
      statement.execute("INSERT INTO product VALUES (7)");
    }
    restart.run();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT id, " + option + " FROM product")) {
      assertThat(row.next()).isTrue();
      assertThat(List.of(row.getInt(1), row.getInt(2))).containsExactly(7, 42);
    }
  }
}
