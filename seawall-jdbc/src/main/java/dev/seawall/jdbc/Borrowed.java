package dev.seawall.jdbc;

import static java.lang.System.Logger.Level.DEBUG;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.sql.DataSource;

/** A connection from the application's pool, which gets it back with its settings as they were. */
final class Borrowed implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Borrowed.class.getName());

  private interface Undo {
    void run() throws SQLException;
  }

  final Connection connection;

  private final Deque<Undo> undo = new ArrayDeque<>();
  private boolean committed;

  Borrowed(DataSource pool) throws SQLException {
    connection = pool.getConnection();
  }

  void readOnly() throws SQLException {
    if (!connection.isReadOnly()) {
      connection.setReadOnly(true);
      undo.push(() -> connection.setReadOnly(false));
    }
  }

  /** At this level InnoDB locks no gaps, in which the application's inserts would have to wait. */
  void readCommitted() throws SQLException {
    int before = connection.getTransactionIsolation();
    if (before != Connection.TRANSACTION_READ_COMMITTED) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      undo.push(() -> connection.setTransactionIsolation(before));
    }
  }

  void giveUpAfter(Duration silence) throws SQLException {
    int before = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, Math.toIntExact(silence.toMillis()));
    undo.push(() -> connection.setNetworkTimeout(Runnable::run, before));
  }

  void setInSession(String setting, String reset) throws SQLException {
    execute(setting);
    undo.push(() -> execute(reset));
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Call it after the settings: PostgreSQL refuses them inside a transaction. */
  void begin() throws SQLException {
    if (connection.getAutoCommit()) {
      connection.setAutoCommit(false);
      undo.push(() -> connection.setAutoCommit(true));
    }
  }

  void commit() throws SQLException {
    connection.commit();
    committed = true;
  }

  /** Rolls back what is not committed. A failure here says nothing new about the work's outcome. */
  @Override
  public void close() {
    try (connection) {
      if (!committed && !connection.getAutoCommit()) {
        connection.rollback();
      }
      // Not after a failed rollback: restoring auto-commit would commit.
      while (!undo.isEmpty()) {
        undo.pop().run();
      }
    } catch (SQLException e) {
      LOG.log(DEBUG, "A connection broke on its way back to the pool", e);
    }
  }
}
