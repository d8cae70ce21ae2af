package dev.seawall.demo.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void aTableIsGoneFromAnH2FileThoughAConnectionWasOpenAtExit(@TempDir Path folder)
      throws SQLException {
    String url = "jdbc:h2:" + folder.resolve("shop") + ";WRITE_DELAY=60000";
    Database database = Database.at(url);
    try (Connection straggler = database.connect();
        Statement statement = straggler.createStatement()) {
      try (database;
          Table table = new Table(database, new long[] {1})) {
        statement.execute("CHECKPOINT");
      }
      // As at the end of the JVM, nothing more is written.
      statement.execute("SHUTDOWN IMMEDIATELY");
    }

    try (Connection user = DriverManager.getConnection(url);
        ResultSet tables = user.getMetaData().getTables(null, "PUBLIC", "%", null)) {
      assertThat(tables.next()).isFalse();
    }
  }
}
