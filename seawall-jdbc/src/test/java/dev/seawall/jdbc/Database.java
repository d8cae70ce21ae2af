package dev.seawall.jdbc;

import dev.seawall.testkit.MariaDbServer;
import dev.seawall.testkit.PostgresServer;

/** The databases under test. Each server starts on first use, and ends with this JVM. */
enum Database {
  H2,
  MARIADB,
  POSTGRESQL;

  private static final class Maria {
    static final MariaDbServer SERVER = MariaDbServer.start();
  }

  private static final class Postgres {
    static final PostgresServer SERVER = PostgresServer.start();
  }

  String url() {
    return switch (this) {
      case H2 -> "jdbc:h2:mem:seawall;DB_CLOSE_DELAY=-1";
      case MARIADB -> MariaDbServer.isMySql() ? urlForMySqlDriver() : Maria.SERVER.jdbcUrl();
      case POSTGRESQL -> Postgres.SERVER.jdbcUrl();
    };
  }

  static String urlForMySqlDriver() {
    return Maria.SERVER.jdbcUrl().replace("jdbc:mariadb:", "jdbc:mysql:");
  }
}
