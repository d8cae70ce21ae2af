package dev.seawall.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/** Where the outbox's SQL differs between databases. */
enum Dialect {
  MYSQL,
  POSTGRESQL,
  H2;

  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "MySQL", "MariaDB" -> MYSQL;
      case "PostgreSQL" -> POSTGRESQL;
      case "H2" -> H2;
      default ->
          throw new IllegalStateException(
              "The outbox works on MySQL, MariaDB, PostgreSQL and H2, but this database is "
                  + product);
    };
  }

  /** The class path resource that creates the table. */
  String script() {
    return "/dev/seawall/jdbc/outbox-v1-" + name().toLowerCase(Locale.ROOT) + ".sql";
  }

  String createTable(String table) {
    try (InputStream script = requireNonNull(Dialect.class.getResourceAsStream(script()))) {
      return new String(script.readAllBytes(), UTF_8).replace(Outbox.DEFAULT_TABLE, table);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** MySQL would rather scan a small table, and then waits at each uncommitted row in it. */
  String byId(String table) {
    return this == MYSQL ? table + " FORCE INDEX (PRIMARY)" : table;
  }

  String deleteFrom(String table) {
    return "DELETE " + (this == MYSQL ? table + " " : "") + "FROM " + byId(table);
  }
}
