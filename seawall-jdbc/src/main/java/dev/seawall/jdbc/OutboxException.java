package dev.seawall.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;

/** The outbox's table could not be used. A transaction that gets this must roll back. */
public final class OutboxException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  OutboxException(String message, SQLException cause) {
    super(message, cause);
  }

  /** What the database said. */
  @Override
  public synchronized SQLException getCause() {
    return (SQLException) requireNonNull(super.getCause());
  }
}
