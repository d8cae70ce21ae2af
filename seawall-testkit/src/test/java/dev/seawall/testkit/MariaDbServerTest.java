package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class MariaDbServerTest {
  @Test
  void optionsAndCommittedRowsSurviveAKill() throws SQLException {
    try (MariaDbServer database = MariaDbServer.start("--max-connections=42")) {
      try (Connection connection = DriverManager.getConnection(database.jdbcUrl());
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE product (id INT PRIMARY KEY)");
        statement.execute("INSERT INTO product VALUES (7)");
      }
      database.restart();
      try (Connection connection = DriverManager.getConnection(database.jdbcUrl());
          Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery("SELECT id, @@max_connections FROM product")) {
        assertThat(row.next()).isTrue();
        assertThat(List.of(row.getInt(1), row.getInt(2))).containsExactly(7, 42);
      }
    }
  }
}
