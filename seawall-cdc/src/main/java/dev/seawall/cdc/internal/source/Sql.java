package dev.seawall.cdc.internal.source;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Small statements, whose results are read as text. */
public final class Sql {
  private Sql() {}

  /** Runs a statement and returns its rows, if any. A NULL is an empty string. */
  public static List<List<String>> run(Connection connection, String sql, Object... arguments)
      throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      if (statement.execute()) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(Objects.requireNonNullElse(result.getString(i), ""));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  /** The first column of the first row, or an empty string. */
  public static String value(Connection connection, String sql, Object... arguments)
      throws SQLException {
    List<List<String>> rows = run(connection, sql, arguments);
    return rows.isEmpty() ? "" : rows.get(0).get(0);
  }

  /** Runs statements on a new connection, and closes it if one fails. */
  public static Connection prepared(Connection connection, String... statements)
      throws SQLException {
    try {
      connection.setAutoCommit(true);
      for (String sql : statements) {
        run(connection, sql);
      }
      return connection;
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }
}
